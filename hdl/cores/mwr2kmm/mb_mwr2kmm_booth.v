// Cuts a number that is stored in words of W bits into Booth digits of K bits, lowest first. K is at most W.
//
// A digit is its K bits read as signed, plus the bit below them, which the caller gives as below_i: it is the sign of
// the digit before. addr_o drives a registered read port. The next digit is valid from the clock after step_i, and the
// first from the clock after clear_i. The magnitude is at most 2^(K-1).
module mb_mwr2kmm_booth #(
  parameter K    = 16,
  parameter W    = 32,
  parameter ADDR = 4
) (
  input  wire            clk_i,
  input  wire            clear_i,
  input  wire            step_i,

  output wire [ADDR-1:0] addr_o,
  input  wire [W-1:0]    word_i,

  input  wire            below_i,
  output wire            negative_o,
  output wire [K-1:0]    magnitude_o
);
  function integer gcd(input integer a, input integer b);
    integer divisor;
    begin
      gcd = 1;
      for (divisor = 2; divisor <= a; divisor = divisor + 1) if (a % divisor == 0 && b % divisor == 0) gcd = divisor;
    end
  endfunction

  // Digits end only at multiples of CHUNK bits, and a word has PLACES such ends.
  localparam CHUNK  = gcd(K, W);
  localparam PLACES = W / CHUNK;
  localparam PLACE  = PLACES > 1 ? $clog2(PLACES) : 1;

  localparam integer STRIDE = K / CHUNK;
  localparam integer FIRST  = STRIDE - 1;
  localparam integer BACK   = PLACES - STRIDE;

  // word_i holds the top of the digit, in chunk place_q. The rest may be in the word before.
  reg  [ADDR-1:0]  addr_q;
  reg  [PLACE-1:0] place_q;
  reg  [K-1:0]     before_q;
  wire [K-1:0]     bits;
  /* verilator lint_off UNUSEDSIGNAL */
  wire [W+K-1:0]   window = {word_i, before_q};
  /* verilator lint_on UNUSEDSIGNAL */

  wire crosses = {1'b0, place_q} + STRIDE[PLACE:0] >= PLACES[PLACE:0];

  assign addr_o = clear_i ? {ADDR{1'b0}} : step_i && crosses ? addr_q + 1'b1 : addr_q;

  always @(posedge clk_i) begin
    addr_q <= addr_o;
    if (clear_i)     place_q <= FIRST[PLACE-1:0];
    else if (step_i) place_q <= crosses ? place_q - BACK[PLACE-1:0] : place_q + STRIDE[PLACE-1:0];
    if (step_i && crosses) before_q <= word_i[W-1 -: K];
  end

  genvar b, place;
  generate
    if (PLACES == 1) begin : gen_whole_word
      assign bits = word_i;
    end else begin : gen_select
      for (b = 0; b < K; b = b + 1) begin : gen_bit
        wire [PLACES-1:0] taps;
        for (place = 0; place < PLACES; place = place + 1) begin : gen_tap
          assign taps[place] = window[(place + 1) * CHUNK + b];
        end
        assign bits[b] = taps[place_q];
      end
    end
  endgenerate

  assign negative_o  = bits[K-1];
  assign magnitude_o = (bits ^ {K{negative_o}}) + {{K-1{1'b0}}, below_i ^ negative_o};
endmodule
