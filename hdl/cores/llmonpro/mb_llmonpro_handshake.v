// The start, done and feedback signals of a core that forms its whole result in one clock, that of finish_i.
//
// idle_o is low from the edge that samples a start to the end of that clock. With ONE_CLOCK every product finishes in
// the clock after its start, and a start is taken at every edge.
//
// Its states, each with the register that is high in it:
//   Idle  idle_o  until a start
//   Run   none    until finish_i
//   Done  done_o  the clock after finish_i
module mb_llmonpro_handshake #(
  parameter ONE_CLOCK = 0
) (
  input  wire       clk_i,
  input  wire       rst_i,

  input  wire       start_i,
  output wire       ready_o,
  input  wire [1:0] feedback_i,
  output reg        done_o,

  output wire       start_o,
  output reg        idle_o,
  input  wire       finish_i,
  // The result replaces X (bit 0) or Y (bit 1) at the coming edge.
  output wire [1:0] feed_o
);
  reg [1:0] feedback_q;

  assign ready_o = ONE_CLOCK != 0 || idle_o;
  assign start_o = start_i && ready_o;
  assign feed_o  = finish_i ? feedback_q : 2'b00;

  always @(posedge clk_i) begin
    idle_o <= rst_i || (!start_o && (idle_o || finish_i));
    done_o <= !rst_i && finish_i;
    if (start_o) feedback_q <= feedback_i;
  end
endmodule
