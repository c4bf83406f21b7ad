// A control of mb_swift_paired that is high in the slots of HIGH, STAGE clocks after each has addressed the stores.
//
// Bit n of token_i is high one clock before slot n does that. The flag is low without enable_i, until its next rise.
module mb_swift_paired_flag #(
  parameter              PERIOD = 18,
  parameter [PERIOD-1:0] HIGH   = 1,
  parameter              STAGE  = 0
) (
  input  wire              clk_i,
  input  wire              enable_i,
  input  wire [PERIOD-1:0] token_i,
  output reg               flag_o
);
  localparam [PERIOD-1:0] NEXT = HIGH << STAGE | HIGH >> PERIOD - STAGE;
  localparam [PERIOD-1:0] NOW  = {NEXT[PERIOD-2:0], NEXT[PERIOD-1]};

  always @(posedge clk_i) begin
    if (!enable_i) flag_o <= 1'b0;
    else           flag_o <= |(token_i & NEXT & ~NOW) || (flag_o && !(|(token_i & NOW & ~NEXT)));
  end
endmodule
