// A row of 3:2 counters, without a clock: a_i + b_i + c_i = sum_o + carry_o, modulo 2^WIDTH. carry_o[0] is zero.
module mb_csa_counters #(
  parameter WIDTH = 8
) (
  input  wire [WIDTH-1:0] a_i,
  input  wire [WIDTH-1:0] b_i,
  input  wire [WIDTH-1:0] c_i,
  output wire [WIDTH-1:0] sum_o,
  output wire [WIDTH-1:0] carry_o
);
  assign sum_o   = a_i ^ b_i ^ c_i;
  assign carry_o = ((a_i & b_i) | (c_i & (a_i | b_i))) << 1;
endmodule
