// CIOS, coarsely integrated operand scanning, on the common port list. Its widest addition has 2K bits.
//
// With n = ceil(N/K) and X, Y < p the result is (X*Y + Q*p) / 2^(K*n), below 2p. The constant is -1/p mod 2^K.
// A product takes n * ((2n + 1)(l + 1) + 5) clocks, where l is the latency of mb_scan_mul.
//
// The states of a pass, each with the register that is high in it. Each leads to the next:
//   Multiply  none         the xy steps, and the first close
//   Reduce    reducing_q   q, the qp steps, and the second close
//   PassEnd   pass_ends_q  one clock
//   Drop      drop_q       the shift that drops the zero word, as the next pass begins or with done_o
module mb_cios #(
  parameter N       = 256,
  parameter K       = 32,
  parameter HARD    = 1,
  parameter TILE    = 16,
  parameter LUT_RAM = 0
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
  localparam WORDS = (N + K - 1) / K;

  // A pass is a sweep of xy steps and a close, then q, a sweep of qp steps and a second close.

  wire xy_ends, q_ends, qp_ends, close_ends, last_word, last_pass, unload;
  reg  reducing_q, pass_ends_q, shift_q, result_q, drop_q, overflow_q;

  wire start    = start_i && ready_o;
  wire new_pass = start || (pass_ends_q && !last_pass);

  // Words 0 to n of t. Each step takes the lowest and puts its sum on top, so a sweep and its close go once round.
  reg  [K-1:0] t0_q;
  wire [K-1:0] t1, t_top, sum;
  /* verilator lint_off UNUSEDSIGNAL */
  wire [K-1:0] carry;
  /* verilator lint_on UNUSEDSIGNAL */

  mb_scan_unit #(.N(N), .K(K), .HARD(HARD), .TILE(TILE), .LUT_RAM(LUT_RAM)) u_unit (
    .clk_i(clk_i), .rst_i(rst_i),
    .in_valid_i(in_valid_i), .in_ready_o(in_ready_o), .in_sel_i(in_sel_i), .in_data_i(in_data_i),
    .start_i(start), .ready_o(ready_o), .feedback_i(feedback_i), .done_o(done_o),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o),
    .new_y_i(new_pass),
    .xy_i(new_pass || (xy_ends && !last_word)),
    .q_i(close_ends && !reducing_q),
    .qp_i(q_ends || (qp_ends && !last_word)),
    .close_i((xy_ends || qp_ends) && last_word),
    .xy_ends_o(xy_ends), .q_ends_o(q_ends), .qp_ends_o(qp_ends), .close_ends_o(close_ends),
    .last_word_o(last_word), .pass_ends_i(pass_ends_q), .last_pass_o(last_pass), .finish_i(pass_ends_q && last_pass),
    // q takes its factors just before the first close brings t[0] back to the bottom.
    .q_word_i(t1), .t_i(t0_q), .sum_o(sum), .carry_o(carry),
    .result_i(result_q), .result_word_i(t_top), .head_i(t0_q), .unload_o(unload)
  );

  always @(posedge clk_i) begin
    if (rst_i) begin
      reducing_q  <= 1'b0;
      pass_ends_q <= 1'b0;
      result_q    <= 1'b0;
    end else begin
      reducing_q  <= reducing_q ^ close_ends;
      pass_ends_q <= close_ends && reducing_q;
      result_q    <= qp_ends || (close_ends && reducing_q);
    end
    shift_q <= xy_ends || qp_ends || close_ends || pass_ends_q;
    drop_q  <= pass_ends_q;
    // t[n+1] is the carry of the first close, which is one bit.
    if (q_ends) overflow_q <= carry[0];
  end

  // One more shift drops the zero word and brings in t[n] = t[n+1] + carry, which is 0 or 1.
  wire top_bit = drop_q && (overflow_q || carry[0]);

  mb_scan_line #(.K(K), .WORDS(WORDS), .LUT_RAM(LUT_RAM), .CLEARS(1)) u_t (
    .clk_i(clk_i), .clear_i(start), .shift_i(shift_q || unload), .word_i({sum[K-1:1], sum[0] || top_bit}),
    .head_o(t1), .top_o(t_top)
  );

  always @(posedge clk_i) begin
    if (start)                  t0_q <= {K{1'b0}};
    else if (shift_q || unload) t0_q <= t1;
  end
endmodule
