// Turns the WORDS bus words of an operand into writes of DIGITS digits of K bits, lowest first, padded with zeros.
//
// It moves gcd(32, K) bits per clock straight from the bus, and takes a word only when it has finished with it, so the
// last digit is written at the edge that takes the last word. With single_i the value is one digit, in ceil(K/32)
// words. The digits must reach into the last word: DIGITS * K > 32 * (WORDS - 1).
//
// Its states, each with the register that is high in it:
//   Take  none       chunks come from the bus
//   Pad   padding_q  the words are used up, and zeros fill the remaining digits
module mb_digit_loader #(
  parameter K      = 16,
  parameter DIGITS = 17,
  parameter WORDS  = 8,
  parameter ADDR   = DIGITS > 1 ? $clog2(DIGITS) : 1
) (
  input  wire            clk_i,
  input  wire            rst_i,
  input  wire            enable_i,
  input  wire            single_i,

  input  wire            in_valid_i,
  output wire            in_ready_o,
  input  wire [31:0]     in_data_i,

  output wire            we_o,
  output wire [ADDR-1:0] addr_o,
  output wire [K-1:0]    digit_o
);
  localparam CHUNK      = K % 32 == 0 ? 32 : K & -K;
  localparam PER_WORD   = 32 / CHUNK;
  localparam PER_DIGIT  = K / CHUNK;
  localparam WORD_POS   = PER_WORD > 1 ? $clog2(PER_WORD) : 1;
  localparam DIGIT_POS  = PER_DIGIT > 1 ? $clog2(PER_DIGIT) : 1;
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
  wire [ADDR-1:0]      unused_addr_next;
  wire                 word_ends, digit_ends, last_digit;
  reg                  padding_q;

  wire step      = enable_i && in_valid_i;
  wire ends      = digit_ends && (single_i || last_digit);
  wire restart   = rst_i || (step && ends);
  wire words_end = PADDED && addr_o == END_DIGIT[ADDR-1:0] && digit_pos == END_POS[DIGIT_POS-1:0];

  mb_counter #(.COUNT(PER_WORD)) u_word_pos (
    .clk_i(clk_i), .clear_i(restart), .step_i(step),
    .value_o(word_pos), .next_o(unused_word_next), .last_o(word_ends)
  );
  mb_counter #(.COUNT(PER_DIGIT)) u_digit_pos (
    .clk_i(clk_i), .clear_i(rst_i), .step_i(step),
    .value_o(digit_pos), .next_o(unused_digit_next), .last_o(digit_ends)
  );
  mb_counter #(.COUNT(DIGITS), .WIDTH(ADDR)) u_addr (
    .clk_i(clk_i), .clear_i(restart), .step_i(we_o),
    .value_o(addr_o), .next_o(unused_addr_next), .last_o(last_digit)
  );

  always @(posedge clk_i) begin
    if (restart)                padding_q <= 1'b0;
    else if (step && words_end) padding_q <= 1'b1;
  end

  // A single digit has words of its own, whatever the length of an operand.
  wire             padding = PADDED && padding_q && !single_i;
  wire [CHUNK-1:0] chunk   = padding ? {CHUNK{1'b0}} : in_data_i[word_pos*CHUNK +: CHUNK];

  assign in_ready_o = enable_i && (ends || (word_ends && (single_i || !(padding || words_end))));
  assign we_o       = step && digit_ends;

  generate
    if (PER_DIGIT == 1) begin : gen_direct
      assign digit_o = chunk;
    end else begin : gen_gather
      reg [K-CHUNK-1:0] held_q;
      always @(posedge clk_i) if (step) held_q <= digit_o[K-1:CHUNK];
      assign digit_o = {chunk, held_q};
    end
  endgenerate
endmodule
