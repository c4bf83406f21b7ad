// Sends a result of DIGITS digits of K bits as WORDS bus words, lowest first, padded with zeros.
//
// addr_o drives a registered read port: digit_i must be the digit that addr_o named one clock earlier, and last_o
// says that it is the top one. addr_o is 0 while idle. Words start after start_i; clear_i drops the rest, and wins.
//
// Its states, each with the register that is high in it:
//   Idle  none                 until start_i
//   Send  active_q             chunks come from the digits
//   Pad   active_q, padding_q  the digits are used up, and zeros fill the last word
module mb_digit_unloader #(
  parameter K      = 16,
  parameter DIGITS = 17,
  parameter WORDS  = 9,
  parameter ADDR   = DIGITS > 1 ? $clog2(DIGITS) : 1
) (
  input  wire            clk_i,
  input  wire            clear_i,
  input  wire            start_i,

  output wire [ADDR-1:0] addr_o,
  output wire            last_o,
  input  wire [K-1:0]    digit_i,

  output wire            out_valid_o,
  input  wire            out_ready_i,
  output wire [31:0]     out_data_o
);
  localparam CHUNK     = K % 32 == 0 ? 32 : K & -K;
  localparam PER_WORD  = 32 / CHUNK;
  localparam PER_DIGIT = K / CHUNK;
  localparam WORD_POS  = PER_WORD > 1 ? $clog2(PER_WORD) : 1;
  localparam DIGIT_POS = PER_DIGIT > 1 ? $clog2(PER_DIGIT) : 1;
  localparam PADDED    = DIGITS * K < 32 * WORDS;
  // Where the last chunk of the last word falls, when that is inside the digits.
  localparam integer END_DIGIT = (WORDS * PER_WORD - 1) / PER_DIGIT;
  localparam integer END_POS   = (WORDS * PER_WORD - 1) % PER_DIGIT;

  generate
    if (DIGITS * K <= 32 * (WORDS - 1)) begin : gen_illegal
      illegal_parameter_DIGITS_do_not_reach_the_last_word u_stop ();
    end
  endgenerate

  wire [WORD_POS-1:0]  unused_word_pos, unused_word_next;
  wire [DIGIT_POS-1:0] digit_pos, unused_digit_next;
  wire [ADDR-1:0]      addr;
  wire                 word_ends, digit_ends;
  reg                  active_q, padding_q;

  wire padding = PADDED && padding_q;
  wire step    = active_q && (!word_ends || out_ready_i);
  wire ends    = PADDED ? padding && word_ends : addr == END_DIGIT[ADDR-1:0] && digit_pos == END_POS[DIGIT_POS-1:0];
  wire restart = clear_i || (step && ends);

  mb_counter #(.COUNT(PER_WORD)) u_word_pos (
    .clk_i(clk_i), .clear_i(clear_i), .step_i(step),
    .value_o(unused_word_pos), .next_o(unused_word_next), .last_o(word_ends)
  );
  mb_counter #(.COUNT(PER_DIGIT)) u_digit_pos (
    .clk_i(clk_i), .clear_i(restart), .step_i(step),
    .value_o(digit_pos), .next_o(unused_digit_next), .last_o(digit_ends)
  );
  mb_counter #(.COUNT(DIGITS), .WIDTH(ADDR)) u_addr (
    .clk_i(clk_i), .clear_i(restart), .step_i(step && digit_ends),
    .value_o(addr), .next_o(addr_o), .last_o(last_o)
  );

  always @(posedge clk_i) begin
    if (restart) begin
      active_q  <= 1'b0;
      padding_q <= 1'b0;
    end else begin
      if (start_i)                      active_q  <= 1'b1;
      if (step && digit_ends && last_o) padding_q <= 1'b1;
    end
  end

  wire [CHUNK-1:0] chunk = padding ? {CHUNK{1'b0}} : digit_i[digit_pos*CHUNK +: CHUNK];

  assign out_valid_o = active_q && word_ends;

  generate
    if (PER_WORD == 1) begin : gen_direct
      assign out_data_o = chunk;
    end else begin : gen_gather
      reg [31-CHUNK:0] held_q;
      always @(posedge clk_i) if (step) held_q <= out_data_o[31:CHUNK];
      assign out_data_o = {chunk, held_q};
    end
  endgenerate
endmodule
