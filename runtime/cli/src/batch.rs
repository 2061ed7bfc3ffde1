//! Works through many models at once, and reports them in order.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish};

use crate::input::Input;

/// Each thread holds a model and reserves address space, and beyond this the disk sets the pace.
const MAX_THREADS: usize = 8;
/// A run that is over sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);
/// Printing redraws the bar, so while that shows, reports are printed only this often.
const FRAME: Duration = Duration::from_millis(100);

/// Calls `work` for each input. What it writes reaches `out`, and what it returns reaches
/// `finish`, in the order of the inputs.
pub(crate) fn run<T: Send>(
    inputs: &[Input],
    out: &mut dyn Write,
    work: impl Fn(&Input, &mut dyn Write) -> io::Result<T> + Sync,
    mut finish: impl FnMut(T),
) -> io::Result<()> {
    if let [only] = inputs {
        let answer: T = work(only, out)?;
        return out.flush().map(|()| finish(answer));
    }
    let threads: usize = thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS);
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        // The channel is bounded, so that workers wait for a slow reader of the output.
        let (sender, receiver) = mpsc::sync_channel::<(usize, Vec<u8>, io::Result<T>)>(256);
        for _ in 0..threads.min(inputs.len()) {
            let (sender, next, work) = (sender.clone(), &next, &work);
            thread::Builder::new().spawn_scoped(scope, move || {
                loop {
                    let index: usize = next.fetch_add(1, Ordering::Relaxed);
                    let Some(input) = inputs.get(index) else { break };
                    let mut text: Vec<u8> = Vec::new();
                    let answer: io::Result<T> = work(input, &mut text);
                    if sender.send((index, text, answer)).is_err() {
                        break;
                    }
                }
            })?;
        }
        drop(sender);

        let bar: ProgressBar =
            ProgressBar::with_draw_target(Some(inputs.len() as u64), ProgressDrawTarget::hidden())
                .with_finish(ProgressFinish::AndClear);
        let mut waiting: BTreeMap<usize, (Vec<u8>, io::Result<T>)> = BTreeMap::new();
        let mut due: usize = 0;
        let (mut reveal_at, mut print_at): (Option<Instant>, Instant) =
            (Some(Instant::now() + PATIENCE), Instant::now());
        while due < inputs.len() {
            match receiver.recv_timeout(FRAME) {
                Ok((index, text, answer)) => {
                    waiting.insert(index, (text, answer));
                    bar.inc(1);
                }
                // Only a worker's panic leaves an input without an answer; the scope passes it on.
                Err(RecvTimeoutError::Disconnected) if !waiting.contains_key(&due) => break,
                Err(_) => bar.tick(),
            }
            let now: Instant = Instant::now();
            if reveal_at.take_if(|at| now > *at).is_some() {
                // This target draws only on a terminal.
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            let is_last: bool = due + waiting.len() == inputs.len();
            if waiting.contains_key(&due) && (is_last || now >= print_at || bar.is_hidden()) {
                print_at = now + FRAME;
                bar.suspend(|| {
                    while let Some((text, answer)) = waiting.remove(&due) {
                        out.write_all(&text)
                            .and_then(|()| out.flush())
                            .and(answer)
                            .map(&mut finish)?;
                        due += 1;
                    }
                    io::Result::Ok(())
                })?;
            }
        }
        Ok(())
    })
}
