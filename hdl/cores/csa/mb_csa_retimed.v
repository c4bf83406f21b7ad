// mb_csa with a register at the root of every wire that crosses a whole operand, and less logic around its loop.
//
// Operands and result are those of mb_csa. Writes and the start take effect a clock late, so a product takes
// ceil(N/K) + MERGE + 1 clocks. Y is a ring of words of which one at a time shifts by bits, and the result shifts out.
module mb_csa_retimed #(
  parameter N     = 256,
  parameter K     = 1,
  parameter MERGE = 4
) (
  input  wire        clk_i,
  input  wire        rst_i,

  input  wire        in_valid_i,
  output wire        in_ready_o,
  input  wire [1:0]  in_sel_i,
  input  wire [31:0] in_data_i,

  input  wire        start_i,
  output reg         ready_o,
  input  wire [1:0]  feedback_i,
  output reg         done_o,

  output reg         out_valid_o,
  input  wire        out_ready_i,
  output wire [31:0] out_data_o
);
  localparam STEPS     = (N + K - 1) / K;
  localparam WORDS     = (N + 31) / 32;
  localparam OUT_WORDS = (N + 32) / 32;
  localparam OUT_INDEX = OUT_WORDS > 1 ? $clog2(OUT_WORDS) : 1;
  localparam PLACE     = $clog2(32 / K);
  localparam integer LAST_BUT_ONE = 32 / K - 2;

  localparam [1:0] SEL_X = 2'd0, SEL_Y = 2'd1, SEL_P = 2'd2;

  generate
    if (N < 4) begin : gen_illegal
      illegal_parameter_N_must_be_4_or_more u_stop ();
    end
  endgenerate

  // Sequencing

  wire             start = start_i && ready_o;
  wire             clear, scan, ending, unused_last_place;
  wire [MERGE-1:0] merge;
  wire             finish = merge[MERGE-1];
  wire [PLACE-1:0] place, unused_next_place;
  reg  [1:0]       feedback_q;
  reg              start_q, word_ends_q, word_begins_q;

  mb_csa_control #(.STEPS(STEPS), .MERGE(MERGE)) u_control (
    .clk_i(clk_i), .rst_i(rst_i), .start_i(start_q),
    .clear_o(clear), .scan_o(scan), .merge_o(merge), .ending_o(ending)
  );
  mb_counter #(.COUNT(32 / K)) u_place (
    .clk_i(clk_i), .clear_i(clear), .step_i(1'b1),
    .value_o(place), .next_o(unused_next_place), .last_o(unused_last_place)
  );

  wire next_word = clear || word_ends_q;

  always @(posedge clk_i) begin
    ready_o       <= rst_i || finish || (ready_o && !start_i);
    start_q       <= !rst_i && start;
    done_o        <= !rst_i && finish;
    word_ends_q   <= !clear && place == LAST_BUT_ONE[PLACE-1:0];
    word_begins_q <= next_word;
    if (ready_o) feedback_q <= feedback_i;
  end

  assign in_ready_o = ready_o;

  // Operands. Y goes once round through word_q in a product, so it keeps its value.

  wire [N-1:0] sum, carry;
  wire [N:0]   total;
  reg  [31:0]  word_q, scanned_q;
  reg  [1:0]   feed_q;
  reg          x_en_q, y_en_q, p_en_q;

  // The bits above N only carry lower words on their way down, and the lowest word falls out.
  /* verilator lint_off UNUSEDSIGNAL */
  reg  [32*WORDS-1:0]  x_q, y_q, p_q;
  wire [32*WORDS+31:0] x_shifted = {word_q, x_q}, y_shifted = {word_q, y_q}, p_shifted = {word_q, p_q};
  wire [32*WORDS+N:0]  padded    = {{32*WORDS{1'b0}}, total};
  /* verilator lint_on UNUSEDSIGNAL */

  wire        write     = in_valid_i && ready_o;
  wire [1:0]  feed      = ending ? feedback_q : 2'b00;
  wire [31:0] scanned_d = next_word ? y_q[31:0] : scanned_q >> K;

  always @(posedge clk_i) begin
    word_q    <= ready_o ? in_data_i : y_q[31:0];
    scanned_q <= scanned_d;
    feed_q    <= feed;
    x_en_q    <= feed[0] || (write && in_sel_i == SEL_X);
    y_en_q    <= feed[1] || (write && in_sel_i == SEL_Y) || (scan && word_begins_q);
    p_en_q    <= write && in_sel_i == SEL_P;
    if (x_en_q) x_q <= feed_q[0] ? padded[32*WORDS-1:0] : x_shifted[32 +: 32*WORDS];
    if (y_en_q) y_q <= feed_q[1] ? padded[32*WORDS-1:0] : y_shifted[32 +: 32*WORDS];
    if (p_en_q) p_q <= p_shifted[32 +: 32*WORDS];
  end

  mb_csa_retimed_loop #(.WIDTH(N), .K(K)) u_loop (
    .clk_i(clk_i), .clear_i(clear), .step_i(scan), .x_i(x_q[N-1:0]), .p_i(p_q[N-1:0]),
    .y_i(scanned_q[K-1:0]), .next_y_i(scanned_d[K-1:0]), .sum_o(sum), .carry_o(carry)
  );
  mb_csa_merge #(.WIDTH(N), .CLOCKS(MERGE)) u_merge (
    .clk_i(clk_i), .phase_i(merge), .a_i(sum), .b_i(carry), .total_o(total)
  );

  // The result

  wire [OUT_INDEX-1:0]    unused_index, unused_next_index;
  wire                    last_word;
  reg  [32*OUT_WORDS-1:0] result_q;

  mb_counter #(.COUNT(OUT_WORDS)) u_sent (
    .clk_i(clk_i), .clear_i(!out_valid_o), .step_i(out_ready_i),
    .value_o(unused_index), .next_o(unused_next_index), .last_o(last_word)
  );

  always @(posedge clk_i) begin
    out_valid_o <= !rst_i && !start && (finish || (out_valid_o && !(out_ready_i && last_word)));
    if (!out_valid_o)     result_q <= padded[32*OUT_WORDS-1:0];
    else if (out_ready_i) result_q <= result_q >> 32;
  end

  assign out_data_o = result_q[31:0];
endmodule
