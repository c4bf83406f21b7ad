// a + b * 2^SHIFT + carry_i in two's complement, without a clock. a is a_i with every bit inverted by a_flip_i, and b
// likewise. On an ECP5 the inversions are inside the LUTs of the carry chain. SHIFT is at least 2, and A at most
// B + SHIFT.
module mb_add_signed #(
  parameter A     = 8,
  parameter B     = 8,
  parameter SHIFT = 3
) (
  input  wire [A-1:0]     a_i,
  input  wire             a_flip_i,
  input  wire [B-1:0]     b_i,
  input  wire             b_flip_i,
  input  wire             carry_i,
  output wire [B+SHIFT:0] sum_o
);
`ifdef MB_ECP5
  localparam W = B + SHIFT + 1;

  wire [W-1:0] b = {b_i[B-1], b_i} << SHIFT, b_flips = {W{b_flip_i}} << SHIFT;

  // a ^ b ^ c ^ d
  mb_chain #(.W(W), .TABLE(16'h6996)) u_chain (
    .a_i({{W-A{a_i[A-1]}}, a_i}), .b_i({W{a_flip_i}}), .c_i(b), .d_i(b_flips), .carry_i(carry_i), .sum_o(sum_o)
  );
`else
  // Extending a sign by hand would hide from the prover that nothing is lost.
  /* verilator lint_off WIDTHEXPAND */
  wire signed [A-1:0]       a = a_i ^ {A{a_flip_i}};
  wire signed [B+SHIFT-1:0] b = {b_i ^ {B{b_flip_i}}, {SHIFT-1{1'b0}}, carry_i};

  assign sum_o = a + b;
  /* verilator lint_on WIDTHEXPAND */
`endif
endmodule
