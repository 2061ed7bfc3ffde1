//! Targets as JSON: reading them, and the pieces that print them.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Display};

use opfit_schema::quote::Quoted;
use serde_core::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess};

use super::config::{Config, Given};
use super::{TargetError, TargetErrorKind};

pub(super) fn parse(text: &str) -> Result<Config, TargetError> {
    let fault = |cause: &dyn Display| {
        TargetError::new(TargetErrorKind::Syntax, format!("the target is not valid JSON: {cause}"))
    };
    match serde_json::from_str(text) {
        Ok(Given::Config(config)) => Ok(config),
        Ok(other) => Err(fault(&format_args!("expected an object, not {}", other.describe()))),
        Err(error) if text.contains('"') => Err(fault(&error)),
        Err(error) => Err(fault(&error)
            .with_help("names and strings need double quotes, which a shell may have removed")),
    }
}

pub(super) fn string(text: &str) -> impl Display {
    fmt::from_fn(move |f| f.write_str(&serde_json::to_string(text).map_err(|_| fmt::Error)?))
}

pub(super) fn array(items: impl Iterator<Item = impl Display> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_str("[")?;
        for (index, item) in items.clone().enumerate() {
            write!(f, "{}{item}", if index == 0 { "" } else { "," })?;
        }
        f.write_str("]")
    })
}

// `serde_json::Value` would keep the last of two equal keys without a word.
impl<'de> Deserialize<'de> for Given {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(GivenVisitor)
    }
}

struct GivenVisitor;

impl<'de> de::Visitor<'de> for GivenVisitor {
    type Value = Given;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Given, E> {
        Ok(Given::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Given, E> {
        Ok(Given::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Given, E> {
        Ok(Given::Int(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Given, E> {
        Ok(i64::try_from(number).map_or_else(|_| Given::Number(number.to_string()), Given::Int))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Given, E> {
        Ok(Given::Number(format!("{number:?}")))
    }

    fn visit_str<E>(self, text: &str) -> Result<Given, E> {
        Ok(Given::Str(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Given, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Given::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Given, A::Error> {
        let mut config = Config::new();
        while let Some(name) = entries.next_key::<String>()? {
            if config.contains_key(&name) {
                return Err(de::Error::custom(format_args!("{} is given twice", Quoted(&name))));
            }
            config.insert(name, entries.next_value()?);
        }
        Ok(Given::Config(config))
    }
}
