// Fits TOSA, and breaks each thing that the pico's files narrow.
func.func @main(
    %image: tensor<1x8x8x4xi8>, %wide: tensor<1x8x8x4xi16>, %weights: tensor<16x3x3x4xi8>,
    %bias: tensor<16xi32>, %wide_bias: tensor<16xi48>, %table: tensor<1x4x2xi8>,
    %rows: tensor<1x3xi32>, %logits: tensor<1x1000xi8>, %deep: tensor<1x1x1x1x2xi32>) {
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %wide_zero = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %0 = tosa.conv2d %image, %weights, %bias, %zero, %zero
    {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
    : (tensor<1x8x8x4xi8>, tensor<16x3x3x4xi8>, tensor<16xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x8x8x16xi32>
  %1 = tosa.conv2d %wide, %weights, %wide_bias, %wide_zero, %zero
    {acc_type = i48, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
    : (tensor<1x8x8x4xi16>, tensor<16x3x3x4xi8>, tensor<16xi48>, tensor<1xi16>, tensor<1xi8>) -> tensor<1x8x8x16xi48>
  %2 = tosa.gather %table, %rows : (tensor<1x4x2xi8>, tensor<1x3xi32>) -> tensor<1x3x2xi8>
  %3 = tosa.max_pool2d %image
    {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
    : (tensor<1x8x8x4xi8>) -> tensor<1x4x4x4xi8>
  %4 = tosa.custom %logits {domain_name = "pico", operator_name = "softmax", implementation_attrs = ""}
    : (tensor<1x1000xi8>) -> tensor<1x1000xi8>
  %5 = tosa.custom %logits {domain_name = "pico", operator_name = "gelu", implementation_attrs = ""}
    : (tensor<1x1000xi8>) -> tensor<1x1000xi8>
  %6 = tosa.abs %deep : (tensor<1x1x1x1x2xi32>) -> tensor<1x1x1x1x2xi32>
  return
}
