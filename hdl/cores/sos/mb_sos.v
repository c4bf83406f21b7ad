// SOS, separated operand scanning, on the common port list. With WIDE it has an addition of K*n bits.
//
// With n = ceil(N/K) and X, Y < p the result is (X*Y + Q*p) / 2^(K*n), below 2p. The constant is -1/p mod 2^K.
// A product takes n * ((2n + 1)(l + 1) + 6) clocks, where l is the latency of mb_scan_mul.
//
// Its states, each with the register that is high in it:
//   Multiply  none         n passes of xy steps; then Reduce
//   Reduce    reducing_q   n passes of q and qp steps
//   PassEnd   pass_ends_q  within both, the clock after each close
module mb_sos #(
  parameter N       = 256,
  parameter K       = 32,
  parameter HARD    = 1,
  parameter TILE    = 16,
  parameter LUT_RAM = 0,
  parameter WIDE    = 1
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
  localparam HALF  = K * WORDS;

  localparam [K-1:0] ZERO = {K{1'b0}};

  // n passes of xy steps form X*Y, and n passes of q and qp steps then reduce it. Every pass ends with a close.

  wire xy_ends, q_ends, qp_ends, close_ends, last_word, last_pass, unload;
  reg  reducing_q, pass_ends_q, shift_low_q, shift_high_q, qp_sum_q, result_q;

  wire start    = start_i && ready_o;
  wire new_pass = start || (pass_ends_q && !reducing_q && !last_pass);

  // t is two registers of n words, and each pass moves it down by one word. While X*Y is formed the sweeps go round
  // the high one, and finished words collect in the low one. The sweeps of the reduction go round the low one, and
  // their carries ripple through the high one. The result is the low one, and word n is the next to leave the high one.
  reg  [K-1:0] ripple_q;
  wire [K-1:0] low_head, low_top, high_head, leaving, sum, carry;

  mb_scan_unit #(.N(N), .K(K), .HARD(HARD), .TILE(TILE), .LUT_RAM(LUT_RAM)) u_unit (
    .clk_i(clk_i), .rst_i(rst_i),
    .in_valid_i(in_valid_i), .in_ready_o(in_ready_o), .in_sel_i(in_sel_i), .in_data_i(in_data_i),
    .start_i(start), .ready_o(ready_o), .feedback_i(feedback_i), .done_o(done_o),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o),
    .new_y_i(new_pass),
    .xy_i(new_pass || (xy_ends && !last_word)),
    .q_i(pass_ends_q && reducing_q != last_pass),
    .qp_i(q_ends || (qp_ends && !last_word)),
    .close_i((xy_ends || qp_ends) && last_word),
    .xy_ends_o(xy_ends), .q_ends_o(q_ends), .qp_ends_o(qp_ends), .close_ends_o(close_ends),
    .last_word_o(last_word), .pass_ends_i(pass_ends_q), .last_pass_o(last_pass),
    .finish_i(pass_ends_q && reducing_q && last_pass),
    .q_word_i(low_head), .t_i(close_ends ? ZERO : reducing_q ? low_head : high_head),
    .sum_o(sum), .carry_o(carry),
    .result_i(result_q), .result_word_i(low_top), .head_i(low_head), .unload_o(unload)
  );

  always @(posedge clk_i) begin
    if (rst_i) begin
      reducing_q  <= 1'b0;
      pass_ends_q <= 1'b0;
      result_q    <= 1'b0;
    end else begin
      reducing_q  <= reducing_q ^ (pass_ends_q && last_pass);
      pass_ends_q <= close_ends;
      result_q    <= qp_ends || (close_ends && reducing_q);
    end
    shift_low_q  <= qp_ends || close_ends;
    shift_high_q <= xy_ends || close_ends;
    qp_sum_q     <= qp_ends;
    ripple_q     <= close_ends && reducing_q ? carry : ZERO;
  end

  mb_scan_line #(.K(K), .WORDS(WORDS), .LUT_RAM(LUT_RAM)) u_low (
    .clk_i(clk_i), .clear_i(start), .shift_i(shift_low_q || unload), .word_i(qp_sum_q ? sum : leaving),
    .head_o(low_head), .top_o(low_top)
  );

  // Every shift of the high half goes through the adder, with zero unless it ripples, so it needs no multiplexer.
  generate
    if (WIDE != 0) begin : gen_wide_ripple
      reg  [HALF-1:0]   high_q;
      wire [HALF-1:0]   high_d;
      wire [HALF+K-1:0] rippled = {ZERO, high_q} + {{HALF{1'b0}}, ripple_q};

      assign {high_d, leaving} = {reducing_q ? rippled[HALF +: K] : sum, rippled[HALF-1:0]};
      assign high_head         = high_q[K-1:0];

      always @(posedge clk_i) begin
        if (start)             high_q <= {HALF{1'b0}};
        else if (shift_high_q) high_q <= high_d;
      end
    end else begin : gen_word_ripple
      // A carry goes one word further with each pass, and so reaches every word as it leaves.
      reg          onward_q;
      wire         onward;
      wire [K-1:0] unused_top;

      assign {onward, leaving} = {1'b0, high_head} + {1'b0, ripple_q} + {ZERO, onward_q};

      mb_scan_line #(.K(K), .WORDS(WORDS), .LUT_RAM(LUT_RAM), .CLEARS(1)) u_high (
        .clk_i(clk_i), .clear_i(start), .shift_i(shift_high_q), .word_i(reducing_q ? ZERO : sum),
        .head_o(high_head), .top_o(unused_top)
      );

      always @(posedge clk_i) begin
        if (start)             onward_q <= 1'b0;
        else if (shift_high_q) onward_q <= onward;
      end
    end
  endgenerate
endmodule
