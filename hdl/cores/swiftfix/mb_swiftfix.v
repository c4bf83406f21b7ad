// swift for one modulus, p = 1 + PLUS - MINUS - FACTOR, on the common port list. It takes the words of p, and drops
// them.
//
// Its R, its ranges, its constant and its clocks are those of mb_swift, and it has one multiplier for each element.
// The ones of PLUS lie from bit K up and at least K apart, and so do those of MINUS, above the bits of FACTOR * 2^K.
module mb_swiftfix #(
  parameter       N        = 255,
  parameter       K        = 18,
  parameter       ELEMENTS = 2,
  parameter       HARD     = 1,
  parameter [N:0] PLUS     = {1'b1, {N{1'b0}}},
  parameter [N:0] MINUS    = 0,
  parameter       FACTOR   = 20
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
  localparam DIGITS = N + 2 > K ? (N + K + 1) / K : 2;

  wire [K-1:0] x, y, t, t_next, unused_p;
  wire         first, row;

  mb_swift_ring #(.N(N), .K(K), .ELEMENTS(ELEMENTS)) u_ring (
    .clk_i(clk_i), .rst_i(rst_i),
    .in_valid_i(in_valid_i), .in_ready_o(in_ready_o), .in_sel_i(in_sel_i), .in_data_i(in_data_i),
    .start_i(start_i), .ready_o(ready_o), .feedback_i(feedback_i), .done_o(done_o),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o),
    .first_o(first), .row_o(row), .t_o(t), .x_o(x), .y_o(y), .p_o(unused_p), .t_i(t_next)
  );

  mb_swiftfix_array #(
    .N(N), .K(K), .DIGITS(DIGITS), .ELEMENTS(ELEMENTS), .HARD(HARD), .PLUS(PLUS), .MINUS(MINUS), .FACTOR(FACTOR)
  ) u_array (
    .clk_i(clk_i), .rst_i(rst_i), .busy_i(!ready_o),
    .first_i(first), .row_i(row), .t_i(t), .x_i(x), .y_i(y), .t_o(t_next)
  );
endmodule
