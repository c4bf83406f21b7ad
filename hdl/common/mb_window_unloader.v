// mb_digit_unloader for K up to 32, with a whole digit in every clock. It pays for that with a shifter.
//
// A word is a window on the present digit and those before it. addr_o and read_o drive a registered read port, which
// holds digit_i while read_o is low. read_o is high while idle, and addr_o is 0 from the second clock of that. Words
// start after start_i; clear_i drops the rest, and wins.
//
// Its states, each with the register that is high in it:
//   Idle  none                 until start_i
//   Send  active_q             a digit in every clock, unless it ends a word that is not taken
//   Pad   active_q, padding_q  the digits are used up, and zeros fill the last word
module mb_window_unloader #(
  parameter K      = 18,
  parameter DIGITS = 16,
  parameter WORDS  = 9,
  parameter ADDR   = DIGITS > 1 ? $clog2(DIGITS) : 1
) (
  input  wire            clk_i,
  input  wire            clear_i,
  input  wire            start_i,

  output wire [ADDR-1:0] addr_o,
  output wire            read_o,
  input  wire [K-1:0]    digit_i,

  output wire            out_valid_o,
  input  wire            out_ready_i,
  output wire [31:0]     out_data_o
);
  // Words begin only at multiples of CHUNK bits.
  localparam CHUNK  = K & -K;
  localparam HELD   = 32 - CHUNK;
  localparam STEPS  = (32 * WORDS + K - 1) / K;
  localparam PADDED = STEPS > DIGITS;
  // The place of the window falls by K with each digit, modulo 32. It is below K when the digit ends a word.
  localparam integer FIRST  = HELD;
  localparam integer STRIDE = K;

  generate
    if (K > 32) begin : gen_illegal
      illegal_parameter_K_exceeds_32 u_stop ();
    end
  endgenerate

  wire [ADDR-1:0] unused_next;
  wire            last_addr;
  reg  [4:0]      place_q;
  reg             active_q, padding_q, word_ends_q, last_digit_q;

  wire       moves   = !word_ends_q || out_ready_i;
  wire       ends    = active_q && moves && (PADDED ? padding_q && word_ends_q : last_digit_q);
  wire [4:0] place_d = (place_q - STRIDE[4:0]) & ~(CHUNK[4:0] - 5'd1);

  assign read_o = !active_q || moves;

  // It is one ahead of the digit.
  mb_counter #(.COUNT(PADDED ? DIGITS : STEPS), .WIDTH(ADDR)) u_addr (
    .clk_i(clk_i), .clear_i(!active_q && !start_i), .step_i(read_o),
    .value_o(addr_o), .next_o(unused_next), .last_o(last_addr)
  );

  always @(posedge clk_i) begin
    active_q <= !clear_i && !ends && (active_q || start_i);
    if (read_o) begin
      last_digit_q <= last_addr;
      padding_q    <= PADDED && active_q && (padding_q || last_digit_q);
      word_ends_q  <= active_q ? {1'b0, place_d} < STRIDE[5:0] : K == 32;
      place_q      <= active_q ? place_d : FIRST[4:0];
    end
  end

  wire [K-1:0]      digit = padding_q ? {K{1'b0}} : digit_i;
  wire [K+HELD-1:0] window;

  generate
    if (HELD == 0) begin : gen_whole_words
      assign window = digit;
    end else begin : gen_gather
      reg [HELD-1:0] held_q;
      always @(posedge clk_i) if (read_o) held_q <= window[K +: HELD];
      assign window = {digit, held_q};
    end
  endgenerate

  mb_window #(.WIDTH(32), .CHUNK(CHUNK), .PLACES(K / CHUNK)) u_window (
    .bits_i(window), .place_i(place_q), .window_o(out_data_o)
  );

  assign out_valid_o = active_q && word_ends_q;
endmodule
