// Moves numbers between the word bus and swift's stores, through a word register and a digit register that shift one
// or two bits per clock. It also owns the stores' write port. A word is taken when all of it has been used.
//
// mb_swift_operands has the addresses. While the core is busy, addr_o counts each t_we_i from sync_i, and digit_o takes
// t_i with catch_i, which is how a result is fed back. stored_i must be the next digit of the result READ clocks after
// fetch_o, and otherwise zero while the core is idle.
//
// Its states, each with the register that is high in it:
//   Rest   rest_q      neither of the next two, a clock late. An offered word, or done_i, ends it
//   Write  writing_q   one operand, to the end of its top digit
//   Read   reading_q   one result, to its last word; a start or a write drops it
//   Shift  shift_q     within Write and Read, while both registers have room and bits to move
//   Fetch  fetching_q  from fetch_o until the store has answered
module mb_swift_port #(
  parameter K      = 18,
  parameter DIGITS = 15,
  parameter WORDS  = 9,
  parameter PAIRED = 0,
  parameter READ   = 2,
  parameter ADDR   = 4
) (
  input  wire            clk_i,
  input  wire            rst_i,

  input  wire            in_valid_i,
  output reg             in_ready_o,
  input  wire [1:0]      in_sel_i,
  input  wire [31:0]     in_data_i,
  output reg             out_valid_o,
  input  wire            out_ready_i,
  output reg  [31:0]     out_data_o,

  input  wire            start_i,
  input  wire [1:0]      feedback_i,
  input  wire            busy_i,
  input  wire            done_i,
  input  wire [K-1:0]    t_i,
  input  wire            sync_i,
  input  wire            t_we_i,
  input  wire            catch_i,
  input  wire            result_i,

  output wire            x_we_o,
  output wire            y_we_o,
  output wire            p_we_o,
  output reg  [ADDR-1:0] addr_o,
  output reg  [K-1:0]    digit_o,

  output reg             fetch_o,
  input  wire [K-1:0]    stored_i
);
  localparam CHUNK  = 2 - K % 2;
  localparam PADDED = DIGITS * K > 32 * WORDS;
  localparam integer TOP = DIGITS, P_TOP = DIGITS - PAIRED;

  localparam [1:0] SEL_X = 2'd0, SEL_Y = 2'd1, SEL_P = 2'd2, SEL_CONSTANT = 2'd3;

  // An operand or a result is under way; neither was a clock ago; its bits move in this clock.
  reg writing_q, reading_q, rest_q, shift_q;
  // Whether the end of this word, or of this digit, stops them.
  reg word_stops_q, digit_stops_q;
  reg offered_q, word_en_q, fetching_q, next_word_q, next_addr_q, digit_starts_q;
  reg was_busy_q, we_q, to_x_q, to_y_q, to_p_q;

  wire word_ends, digit_ends, last_word, fetched;

  mb_swift_counter #(.COUNT(32 / CHUNK)) u_word_pos (
    .clk_i(clk_i), .clear_i(rest_q), .step_i(shift_q), .last_o(word_ends)
  );
  mb_swift_counter #(.COUNT(K / CHUNK)) u_digit_pos (
    .clk_i(clk_i), .clear_i(rest_q), .step_i(shift_q), .last_o(digit_ends)
  );
  generate
    if (WORDS > 1) begin : gen_words
      mb_swift_counter #(.COUNT(WORDS)) u_word (
        .clk_i(clk_i), .clear_i(rest_q), .step_i(next_word_q), .last_o(last_word)
      );
    end else begin : gen_one_word
      wire unused = next_word_q;
      assign last_word = 1'b1;
    end
  endgenerate
  mb_delay #(.DEPTH(READ)) u_fetched (.clk_i(clk_i), .clear_i(rst_i), .d_i(fetch_o), .q_o(fetched));

  wire constant   = in_sel_i == SEL_CONSTANT;
  wire p_lower    = PAIRED != 0 && in_sel_i == SEL_P;
  wire word_done  = shift_q && word_ends;
  wire digit_done = shift_q && digit_ends;
  wire stop       = (word_ends && word_stops_q) || (digit_ends && digit_stops_q);
  wire can_load   = writing_q && offered_q && !in_ready_o;
  wire can_send   = reading_q && !fetching_q && !out_valid_o;
  // A reset fetches too, so that no write begins until what the store was giving has passed.
  wire fetch      = rst_i || done_i || (reading_q && digit_done);

  always @(posedge clk_i) begin
    offered_q <= in_valid_i && !in_ready_o;
    rest_q    <= !writing_q && !reading_q;
    shift_q   <= rest_q ? 1'b0 : shift_q ? !stop : can_load || can_send;
    word_en_q <= writing_q || (shift_q ? !stop : can_send);

    word_stops_q  <= reading_q || !last_word;
    digit_stops_q <= reading_q || constant || addr_o == (p_lower ? P_TOP[ADDR-1:0] : TOP[ADDR-1:0]);
    next_word_q   <= word_done && !last_word;

    fetch_o    <= fetch;
    fetching_q <= fetch || (fetching_q && !fetched);

    if (rst_i) begin
      {writing_q, reading_q, in_ready_o, out_valid_o} <= 4'd0;
    end else begin
      writing_q   <= writing_q ? !(digit_done && digit_stops_q) : offered_q && rest_q && !was_busy_q && !fetching_q;
      reading_q   <= !start_i && (done_i || (reading_q && !offered_q && !(word_done && last_word)));
      in_ready_o  <= writing_q && shift_q && stop;
      out_valid_o <= !start_i && !offered_q && (out_valid_o ? !out_ready_i : reading_q && word_done);
    end

    if (!busy_i) begin
      to_x_q <= writing_q ? in_sel_i == SEL_X || (constant && PAIRED != 0) : feedback_i[0];
      to_y_q <= writing_q ? in_sel_i == SEL_Y || (constant && PAIRED == 0) : feedback_i[1];
      to_p_q <= writing_q && in_sel_i == SEL_P;
    end
    we_q       <= result_i || (writing_q && digit_done);
    was_busy_q <= busy_i;

    digit_starts_q <= rest_q ? !p_lower : shift_q ? digit_ends : digit_starts_q;
    next_addr_q    <= shift_q && digit_starts_q && !constant;
    if (busy_i ? sync_i : !writing_q) addr_o <= {ADDR{1'b0}};
    else if (t_we_i || next_addr_q)   addr_o <= addr_o + 1'b1;

    // Both registers fill with zeros, so a short number is padded, and a fetched digit needs only an OR.
    if (word_en_q) begin
      out_data_o <= shift_q ? {digit_o[CHUNK-1:0] & {CHUNK{reading_q || !PADDED}}, out_data_o[31:CHUNK]} : in_data_i;
    end
    if (done_i) begin
      digit_o <= {K{1'b0}};
    end else if (shift_q || fetched || catch_i) begin
      digit_o <= catch_i ? t_i : stored_i | {out_data_o[CHUNK-1:0] & {CHUNK{writing_q}}, digit_o[K-1:CHUNK]};
    end
  end

  assign {x_we_o, y_we_o, p_we_o} = {to_x_q, to_y_q, to_p_q} & {3{we_q}};
endmodule
