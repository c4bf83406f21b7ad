// mb_digit_loader for fast clocks: it moves a chunk in every other clock, and decides about it in the clock before.
//
// enable_i must not fall while a word is offered.
//
// Its states, each with the register that is high in it:
//   Take  none       chunks come from the bus, in the clocks of move_q
//   Pad   padding_q  the words are used up, and zeros fill the remaining digits
module mb_chunk_loader #(
  parameter K      = 16,
  parameter DIGITS = 17,
  parameter WORDS  = 8
) (
  input  wire         clk_i,
  input  wire         rst_i,
  input  wire         enable_i,
  input  wire         single_i,

  input  wire         in_valid_i,
  output reg          in_ready_o,
  input  wire [31:0]  in_data_i,

  output reg          we_o,
  output wire [K-1:0] digit_o
);
  localparam CHUNK      = K % 32 == 0 ? 32 : K & -K;
  localparam PER_WORD   = 32 / CHUNK;
  localparam PER_DIGIT  = K / CHUNK;
  localparam WORD_POS   = PER_WORD > 1 ? $clog2(PER_WORD) : 1;
  localparam DIGIT_POS  = PER_DIGIT > 1 ? $clog2(PER_DIGIT) : 1;
  localparam ADDR       = DIGITS > 1 ? $clog2(DIGITS) : 1;
  localparam PADDED     = DIGITS * K > 32 * WORDS;
  // Where the last chunk of the last word falls.
  localparam integer END_DIGIT = (WORDS * PER_WORD - 1) / PER_DIGIT;
  localparam integer END_POS   = (WORDS * PER_WORD - 1) % PER_DIGIT;

  generate
    if (DIGITS * K <= 32 * (WORDS - 1)) begin : gen_illegal
      illegal_parameter_DIGITS_do_not_reach_the_last_word u_stop ();
    end
  endgenerate

  wire [WORD_POS-1:0]  word_pos, unused_word_next;
  wire [DIGIT_POS-1:0] digit_pos, unused_digit_next;
  wire [ADDR-1:0]      addr, unused_addr_next;
  wire                 word_ends, digit_ends, last_digit;
  reg                  move_q, restart_q, padding_q;

  mb_counter #(.COUNT(PER_WORD)) u_word_pos (
    .clk_i(clk_i), .clear_i(restart_q), .step_i(move_q),
    .value_o(word_pos), .next_o(unused_word_next), .last_o(word_ends)
  );
  mb_counter #(.COUNT(PER_DIGIT)) u_digit_pos (
    .clk_i(clk_i), .clear_i(restart_q), .step_i(move_q),
    .value_o(digit_pos), .next_o(unused_digit_next), .last_o(digit_ends)
  );
  mb_counter #(.COUNT(DIGITS)) u_addr (
    .clk_i(clk_i), .clear_i(restart_q), .step_i(we_o), .value_o(addr), .next_o(unused_addr_next), .last_o(last_digit)
  );

  wire move      = !rst_i && enable_i && in_valid_i && !move_q && !restart_q;
  wire ends      = digit_ends && (single_i || last_digit);
  // A single digit has words of its own, whatever the length of an operand.
  wire words_end = PADDED && !single_i && addr == END_DIGIT[ADDR-1:0] && digit_pos == END_POS[DIGIT_POS-1:0];

  always @(posedge clk_i) begin
    move_q     <= move;
    we_o       <= move && digit_ends;
    restart_q  <= rst_i || (move && ends);
    in_ready_o <= move && (ends || (word_ends && !padding_q && !words_end));
    padding_q  <= !restart_q && (padding_q || (move_q && words_end));
  end

  wire [CHUNK-1:0] chunk = padding_q ? {CHUNK{1'b0}} : in_data_i[word_pos*CHUNK +: CHUNK];

  generate
    if (PER_DIGIT == 1) begin : gen_direct
      assign digit_o = chunk;
    end else begin : gen_gather
      reg [K-CHUNK-1:0] held_q;
      always @(posedge clk_i) if (move_q) held_q <= digit_o[K-1:CHUNK];
      assign digit_o = {chunk, held_q};
    end
  endgenerate
endmodule
