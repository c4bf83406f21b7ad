// An operand of L redundant digits of K + 1 bits, written from the bus in binary or replaced at once by digits_i.
//
// Its value must be below 2^BITS, so no bit of that weight or more is held. BITS is at most K*L, and at most one more
// than the WORDS bus words have. shift_i and set_i must not be high together.
module mb_llmonpro_operand #(
  parameter K     = 16,
  parameter L     = 16,
  parameter BITS  = 256,
  parameter WORDS = 8
) (
  input  wire               clk_i,

  input  wire               shift_i,
  input  wire [31:0]        word_i,

  input  wire               set_i,
  input  wire [L*(K+1)-1:0] digits_i,

  output wire [L*(K+1)-1:0] digits_o
);
  localparam LOADED = BITS < 32 * WORDS ? BITS : 32 * WORDS;

  /* verilator lint_off UNUSEDSIGNAL */
  wire [L*K-1:0] low_d;
  wire [L-1:0]   high_d;
  /* verilator lint_on UNUSEDSIGNAL */
  wire [L*K-1:0] low;

  mb_word_loader #(.BITS(LOADED), .WORDS(WORDS)) u_low (
    .clk_i(clk_i), .shift_i(shift_i), .word_i(word_i),
    .set_i(set_i), .value_i(low_d[LOADED-1:0]), .value_o(low[LOADED-1:0])
  );

  genvar i;
  generate
    if (BITS > K * L || BITS > LOADED + 1) begin : gen_illegal
      illegal_parameter_BITS_exceed_the_digits_or_the_words u_stop ();
    end

    if (BITS > LOADED) begin : gen_beyond_words
      reg bit_q;
      always @(posedge clk_i) if (shift_i || set_i) bit_q <= !shift_i && low_d[LOADED];
      assign low[LOADED] = bit_q;
    end

    if (L * K > BITS) begin : gen_padding
      assign low[L*K-1:BITS] = {L*K-BITS{1'b0}};
    end

    for (i = 0; i < L; i = i + 1) begin : gen_digit
      assign {high_d[i], low_d[i*K +: K]} = digits_i[i*(K+1) +: K+1];

      if ((i + 1) * K < BITS) begin : gen_redundant
        reg high_q;
        always @(posedge clk_i) if (shift_i || set_i) high_q <= !shift_i && high_d[i];
        assign digits_o[i*(K+1) +: K+1] = {high_q, low[i*K +: K]};
      end else begin : gen_plain
        assign digits_o[i*(K+1) +: K+1] = {1'b0, low[i*K +: K]};
      end
    end
  endgenerate
endmodule
