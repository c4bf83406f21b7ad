// mb_digit_unloader for fast clocks: every decision is made a clock ahead, and it rests after each digit and word.
//
// addr_o is a register, for a registered read port: digit_i must be the digit that addr_o named one clock earlier.
// It is 0 from the second clock of Idle. Words start after start_i; clear_i drops the rest, and wins.
//
// Its states, each with the register that is high in it:
//   Idle  none                 until start_i
//   Send  active_q             chunks of gcd(32, K) bits come from the digits, in the clocks of move_q
//   Pad   active_q, padding_q  the digits are used up, and zeros fill the last word
module mb_chunk_unloader #(
  parameter K      = 18,
  parameter DIGITS = 16,
  parameter WORDS  = 9,
  parameter ADDR   = DIGITS > 1 ? $clog2(DIGITS) : 1
) (
  input  wire            clk_i,
  input  wire            clear_i,
  input  wire            start_i,

  output wire [ADDR-1:0] addr_o,
  input  wire [K-1:0]    digit_i,

  output reg             out_valid_o,
  input  wire            out_ready_i,
  output reg  [31:0]     out_data_o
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

  wire [WORD_POS-1:0]  unused_word_pos, unused_word_next;
  wire [DIGIT_POS-1:0] digit_pos, unused_digit_next;
  wire [ADDR-1:0]      unused_addr_next;
  wire                 word_ends, digit_ends, last_digit;
  reg                  active_q, move_q, padding_q, end_digit_q;

  mb_counter #(.COUNT(PER_WORD)) u_word_pos (
    .clk_i(clk_i), .clear_i(!active_q), .step_i(move_q),
    .value_o(unused_word_pos), .next_o(unused_word_next), .last_o(word_ends)
  );
  mb_counter #(.COUNT(PER_DIGIT)) u_digit_pos (
    .clk_i(clk_i), .clear_i(!active_q), .step_i(move_q),
    .value_o(digit_pos), .next_o(unused_digit_next), .last_o(digit_ends)
  );
  mb_counter #(.COUNT(DIGITS), .WIDTH(ADDR)) u_addr (
    .clk_i(clk_i), .clear_i(!active_q), .step_i(move_q && digit_ends),
    .value_o(addr_o), .next_o(unused_addr_next), .last_o(last_digit)
  );

  wire ends = PADDED ? padding_q && word_ends : end_digit_q && digit_pos == END_POS[DIGIT_POS-1:0];

  // The lowest chunk falls out of the shift.
  /* verilator lint_off UNUSEDSIGNAL */
  wire [CHUNK+31:0] shifted = {padding_q ? {CHUNK{1'b0}} : digit_i[digit_pos*CHUNK +: CHUNK], out_data_o};
  /* verilator lint_on UNUSEDSIGNAL */

  always @(posedge clk_i) begin
    active_q    <= !clear_i && (start_i || (active_q && !(move_q && ends)));
    move_q      <= !clear_i && active_q && !out_valid_o && !(move_q && (word_ends || digit_ends));
    out_valid_o <= !clear_i && (out_valid_o ? !out_ready_i : move_q && word_ends);
    padding_q   <= PADDED && active_q && (padding_q || (move_q && digit_ends && last_digit));
    end_digit_q <= !PADDED && addr_o == END_DIGIT[ADDR-1:0];
    if (move_q) out_data_o <= shifted[CHUNK +: 32];
  end
endmodule
