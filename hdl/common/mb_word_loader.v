// A register of BITS bits that is filled from the bus, lowest word first, or all at once.
//
// Each shift_i takes one of the WORDS words, so it needs no counter. set_i wins over shift_i.
module mb_word_loader #(
  parameter BITS  = 256,
  parameter WORDS = (BITS + 31) / 32
) (
  input  wire            clk_i,

  input  wire            shift_i,
  input  wire [31:0]     word_i,

  input  wire            set_i,
  input  wire [BITS-1:0] value_i,

  output wire [BITS-1:0] value_o
);
  generate
    if (BITS > 32 * WORDS) begin : gen_illegal
      illegal_parameter_BITS_exceed_WORDS u_stop ();
    end
  endgenerate

  // The bits above BITS only carry lower words on their way down, and the lowest word falls out.
  /* verilator lint_off UNUSEDSIGNAL */
  reg  [32*WORDS-1:0]  words_q;
  wire [32*WORDS+31:0] shifted = {word_i, words_q};
  /* verilator lint_on UNUSEDSIGNAL */

  always @(posedge clk_i) begin
    if (shift_i) words_q           <= shifted[32*WORDS+31:32];
    if (set_i)   words_q[BITS-1:0] <= value_i;
  end

  assign value_o = words_q[BITS-1:0];
endmodule
