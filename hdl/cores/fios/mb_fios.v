// FIOS, finely integrated operand scanning, on the common port list. With WIDE it has an addition of K*(n + 1) bits.
//
// With n = ceil(N/K) and X, Y < p the result is (X*Y + Q*p) / 2^(K*n), below 2p. The constant is -1/p mod 2^K.
// A product takes n * ((2n + 1)(l + 1) + 6) clocks, where l is the latency of mb_scan_mul.
//
// The states of a pass, each with the register that is high in it:
//   FirstWord    needs_q_q       the xy step of word 0; then AskQ
//   AskQ         ask_q_q         one clock, which starts the product for q
//   Words        none            that product, a qp step, an xy and a qp step for each further word, the first close
//   SecondClose  second_close_q  then PassEnd
//   PassEnd      pass_ends_q     one clock; then FirstWord, unless this was the last pass
module mb_fios #(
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
  localparam UPPER = K * (WORDS + 1);

  // A pass is an xy and a qp step for each word, with q between those of word 0, and then two closes.

  wire xy_ends, q_ends, qp_ends, close_ends, last_word, last_pass, unload;
  reg  needs_q_q, ask_q_q, second_close_q, pass_ends_q, shift_q, result_q;

  wire start        = start_i && ready_o;
  wire new_pass     = start || (pass_ends_q && !last_pass);
  wire first_closes = close_ends && !second_close_q;

  // Words 0 to n+1 of t. Each qp step and each close drops the lowest and puts its sum on top.
  reg  [K-1:0] t0_q;
  wire [K-1:0] t0_d, t_top, sum, carry;

  mb_scan_unit #(.N(N), .K(K), .HARD(HARD), .TILE(TILE), .LUT_RAM(LUT_RAM), .FINE(1)) u_unit (
    .clk_i(clk_i), .rst_i(rst_i),
    .in_valid_i(in_valid_i), .in_ready_o(in_ready_o), .in_sel_i(in_sel_i), .in_data_i(in_data_i),
    .start_i(start), .ready_o(ready_o), .feedback_i(feedback_i), .done_o(done_o),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o),
    .new_y_i(new_pass),
    .xy_i(new_pass || (qp_ends && !last_word)),
    .q_i(ask_q_q),
    .qp_i(q_ends || (xy_ends && !needs_q_q)),
    .close_i((qp_ends && last_word) || first_closes),
    .xy_ends_o(xy_ends), .q_ends_o(q_ends), .qp_ends_o(qp_ends), .close_ends_o(close_ends),
    .last_word_o(last_word), .pass_ends_i(pass_ends_q), .last_pass_o(last_pass), .finish_i(pass_ends_q && last_pass),
    .q_word_i({K{1'b0}}), .t_i(t0_q), .sum_o(sum), .carry_o(carry),
    .result_i(result_q), .result_word_i(t_top), .head_i(t0_q), .unload_o(unload)
  );

  always @(posedge clk_i) begin
    if (rst_i) begin
      ask_q_q        <= 1'b0;
      second_close_q <= 1'b0;
      pass_ends_q    <= 1'b0;
      result_q       <= 1'b0;
    end else begin
      ask_q_q        <= xy_ends && needs_q_q;
      second_close_q <= second_close_q ^ close_ends;
      pass_ends_q    <= close_ends && second_close_q;
      result_q       <= qp_ends || first_closes;
    end
    needs_q_q <= new_pass || (needs_q_q && !xy_ends);
    // The shift after a pass drops the zero word, and brings in t[n+1] = 0.
    shift_q   <= qp_ends || close_ends || pass_ends_q;
  end

  // The carry of an xy step ripples up while its qp step shifts t; at every other shift the carry is zero. It stops at
  // t[n+1], which is at most 1, and so never reaches the finished words that lie above.
  wire shift = shift_q || unload;

  generate
    if (WIDE != 0) begin : gen_wide_ripple
      reg  [UPPER-1:0] upper_q;
      wire [UPPER-1:0] upper_d;
      wire [UPPER-1:0] rippled = upper_q + {{UPPER-K{1'b0}}, carry};

      assign {upper_d, t0_d} = {sum, rippled};
      assign t_top           = upper_q[UPPER-1 -: K];

      always @(posedge clk_i) begin
        if (start)      upper_q <= {UPPER{1'b0}};
        else if (shift) upper_q <= upper_d;
      end
    end else begin : gen_word_ripple
      // It goes one word further with each shift, and so reaches every word just before a step reads it.
      reg          onward_q;
      wire         onward;
      wire [K-1:0] t1;

      assign {onward, t0_d} = {1'b0, t1} + {1'b0, carry} + {{K{1'b0}}, onward_q};

      mb_scan_line #(.K(K), .WORDS(WORDS + 1), .LUT_RAM(LUT_RAM), .CLEARS(1)) u_upper (
        .clk_i(clk_i), .clear_i(start), .shift_i(shift), .word_i(sum), .head_o(t1), .top_o(t_top)
      );

      always @(posedge clk_i) begin
        if (start)      onward_q <= 1'b0;
        else if (shift) onward_q <= onward;
      end
    end
  endgenerate

  always @(posedge clk_i) begin
    if (start)      t0_q <= {K{1'b0}};
    else if (shift) t0_q <= t0_d;
  end
endmodule
