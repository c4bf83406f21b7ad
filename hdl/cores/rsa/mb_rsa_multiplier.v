// A carry-save multiplier without operand registers, timed by mb_csa_control, for operands and results below 2p.
//
// The caller holds x_i and presents Y on y_i, K bits per scan_i and lowest first, for at least N + 2 bits. product_o is
// valid with the last bit of merge_i. q_o gives the quotient bits of each step.
module mb_rsa_multiplier #(
  parameter N     = 256,
  parameter K     = 1,
  parameter MERGE = 4
) (
  input  wire             clk_i,
  input  wire             clear_i,
  input  wire             scan_i,
  input  wire [MERGE-1:0] merge_i,

  input  wire [N:0]       x_i,
  input  wire [K-1:0]     y_i,
  input  wire [N-1:0]     p_i,

  output wire [K-1:0]     q_o,
  output wire [N:0]       product_o
);
  wire [N:0] sum, carry;
  wire       unused_zero;

  mb_csa_accumulator #(.WIDTH(N + 1), .K(K)) u_accumulator (
    .clk_i(clk_i), .clear_i(clear_i), .step_i(scan_i), .x_i(x_i), .p_i({1'b0, p_i}), .y_i(y_i),
    .q_o(q_o), .sum_o(sum), .carry_o(carry)
  );
  mb_csa_merge #(.WIDTH(N + 1), .CLOCKS(MERGE)) u_merge (
    .clk_i(clk_i), .phase_i(merge_i), .a_i(sum), .b_i(carry), .total_o({unused_zero, product_o})
  );
endmodule
