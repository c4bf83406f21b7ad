// mb_digit_loader for K up to 32, with a whole digit in every clock. It pays for that with a shifter.
//
// A digit is a window on the bus word and the top of the word before. A word is taken with the last digit that ends in
// it, but the last word only with the last digit. With single_i the value is one digit, in one word. The digits must
// reach into the last word: DIGITS * K > 32 * (WORDS - 1).
//
// Its states, each with the register that is high in it:
//   Take  none       digits come from the bus
//   Pad   padding_q  the words are used up, and zeros stand in for the bus
module mb_window_loader #(
  parameter K      = 18,
  parameter DIGITS = 16,
  parameter WORDS  = 8
) (
  input  wire         clk_i,
  input  wire         rst_i,
  input  wire         enable_i,
  input  wire         single_i,

  input  wire         in_valid_i,
  output wire         in_ready_o,
  input  wire [31:0]  in_data_i,

  output wire         we_o,
  output wire [K-1:0] digit_o
);
  // Digits begin only at multiples of CHUNK bits.
  localparam CHUNK = K & -K;
  localparam HELD  = K - CHUNK;
  localparam ADDR  = DIGITS > 1 ? $clog2(DIGITS) : 1;
  // The last digit that ends inside the words.
  localparam integer END_DIGIT = 32 * WORDS / K - 1;
  localparam integer FIRST     = HELD;
  localparam integer STRIDE    = K;
  localparam PADDED = END_DIGIT < DIGITS - 1;

  generate
    if (K > 32 || DIGITS * K <= 32 * (WORDS - 1)) begin : gen_illegal
      illegal_parameter_K_exceeds_32_or_DIGITS_do_not_reach_the_last_word u_stop ();
    end
  endgenerate

  wire [ADDR-1:0] addr, unused_next;
  wire            last_digit, word_ends;
  wire [4:0]      place_d;
  reg  [4:0]      place_q;
  reg             padding_q;

  wire ends      = single_i || last_digit;
  wire restart   = rst_i || (we_o && ends);
  wire words_end = PADDED && addr == END_DIGIT[ADDR-1:0];

  assign {word_ends, place_d} = {1'b0, place_q} + STRIDE[5:0];
  assign we_o                 = enable_i && in_valid_i;
  assign in_ready_o           = enable_i && (ends || (word_ends && !padding_q && !words_end));

  mb_counter #(.COUNT(DIGITS)) u_addr (
    .clk_i(clk_i), .clear_i(restart), .step_i(we_o), .value_o(addr), .next_o(unused_next), .last_o(last_digit)
  );

  always @(posedge clk_i) begin
    if (restart) begin
      place_q   <= FIRST[4:0];
      padding_q <= 1'b0;
    end else if (we_o) begin
      place_q   <= place_d & ~(CHUNK[4:0] - 5'd1);
      padding_q <= padding_q || words_end;
    end
  end

  wire [31:0]      word = padding_q ? 32'd0 : in_data_i;
  wire [HELD+31:0] window;

  generate
    if (HELD == 0) begin : gen_aligned
      assign window = word;
    end else begin : gen_straddling
      reg [HELD-1:0] held_q;
      always @(posedge clk_i) if (we_o && word_ends) held_q <= word[31 -: HELD];
      assign window = {word, held_q};
    end
  endgenerate

  mb_window #(.WIDTH(K), .CHUNK(CHUNK), .PLACES(32 / CHUNK)) u_window (
    .bits_i(window), .place_i(place_q), .window_o(digit_o)
  );
endmodule
