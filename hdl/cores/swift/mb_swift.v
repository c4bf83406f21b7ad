// swift, a systolic Montgomery multiplier that keeps 2 * ELEMENTS multipliers busy, on the common port list.
//
// With s = max(2, ceil((N + 2) / K)) digits and R = 2^(K*s), the result is (X*Y + Q*p) / R, below 2p for X, Y < 2p.
// The constant is -1/p mod 2^K. A product takes (ceil((s + 1) / ELEMENTS) - 1) * PERIOD + RING + s clocks, with
// those of mb_swift_ring.
module mb_swift #(
  parameter N         = 256,
  parameter K         = 18,
  parameter ELEMENTS  = 2,
  parameter HARD      = 1,
  parameter DSP48     = 0,
  parameter WORD_PORT = 0
) (
  input  wire        clk_i,
  input  wire        rst_i,

  input  wire        in_valid_i,
  output wire        in_ready_o,
  input  wire [1:0]  in_sel_i,
  input  wire [31:0] in_data_i,

  input  wire        start_i,
  output wire        ready_o,
  input  wire [1:0]  feedback_i,
  output wire        done_o,

  output wire        out_valid_o,
  input  wire        out_ready_i,
  output wire [31:0] out_data_o
);
  wire [K-1:0] x, y, p, t, t_next;
  wire         first, unused_row;

  mb_swift_ring #(.N(N), .K(K), .ELEMENTS(ELEMENTS), .WORD_PORT(WORD_PORT)) u_ring (
    .clk_i(clk_i), .rst_i(rst_i),
    .in_valid_i(in_valid_i), .in_ready_o(in_ready_o), .in_sel_i(in_sel_i), .in_data_i(in_data_i),
    .start_i(start_i), .ready_o(ready_o), .feedback_i(feedback_i), .done_o(done_o),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o),
    .first_o(first), .row_o(unused_row), .t_o(t), .x_o(x), .y_o(y), .p_o(p), .t_i(t_next)
  );

  mb_swift_array #(.K(K), .ELEMENTS(ELEMENTS), .HARD(HARD), .DSP48(DSP48)) u_array (
    .clk_i(clk_i), .rst_i(rst_i),
    .first_i(first), .t_i(t), .x_i(x), .y_i(y), .p_i(p), .t_o(t_next)
  );
endmodule
