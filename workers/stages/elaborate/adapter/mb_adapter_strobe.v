// One transfer at a time on a plain bus. strobe_o is high for one clock, and a word is read LATENCY clocks after it.
module mb_adapter_strobe #(
  parameter LATENCY = 1
) (
  input  wire clk_i,
  input  wire request_i,
  input  wire write_i,
  output wire ack_o,
  output wire strobe_o
);
  reg [3:0] waited_q;

  assign strobe_o = request_i && waited_q == 0;
  assign ack_o    = request_i && (write_i || waited_q == LATENCY);

  always @(posedge clk_i) waited_q <= request_i && !ack_o ? waited_q + 1'b1 : 4'd0;
endmodule
