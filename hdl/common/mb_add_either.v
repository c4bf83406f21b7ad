// a_i + (other_i ? c_i : b_i), without a clock. On an ECP5 the choice is inside the LUTs of the carry chain.
module mb_add_either #(
  parameter W = 8
) (
  input  wire [W-1:0] a_i,
  input  wire [W-1:0] b_i,
  input  wire [W-1:0] c_i,
  input  wire         other_i,
  output wire [W:0]   sum_o
);
`ifdef MB_ECP5
  // a ^ (b ? d : c)
  mb_chain #(.W(W + 1), .TABLE(16'h569a)) u_chain (
    .a_i({1'b0, a_i}), .b_i({W+1{other_i}}), .c_i({1'b0, b_i}), .d_i({1'b0, c_i}), .carry_i(1'b0), .sum_o(sum_o)
  );
`else
  assign sum_o = {1'b0, a_i} + {1'b0, other_i ? c_i : b_i};
`endif
endmodule
