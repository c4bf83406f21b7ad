// Times one carry-save product: after start_i, STEPS clocks of scan_o, then each bit of merge_o in turn for one clock.
//
// clear_o is high in the last of those clocks and while idle, and start_i may come only then. These outputs are
// registers, since they drive whole operands. ending_o leads the last clock by one, so the caller's can be too.
//
// Its states, each with the register that is high in it:
//   Idle   clear_o     until start_i
//   Scan   scan_o      STEPS clocks, one for each step of the product
//   Merge  merge_o[i]  one clock for each segment of the final adder; then Idle, or Scan after a start_i
module mb_csa_control #(
  parameter STEPS = 256,
  parameter MERGE = 4
) (
  input  wire             clk_i,
  input  wire             rst_i,
  input  wire             start_i,

  output reg              clear_o,
  output reg              scan_o,
  output reg  [MERGE-1:0] merge_o,
  output wire             ending_o
);
  localparam COUNT_BITS = STEPS > 1 ? $clog2(STEPS) : 1;

  wire [COUNT_BITS-1:0] unused_step, unused_next;
  wire                  last_step;

  mb_counter #(.COUNT(STEPS)) u_step (
    .clk_i(clk_i), .clear_i(clear_o), .step_i(1'b1), .value_o(unused_step), .next_o(unused_next), .last_o(last_step)
  );

  wire [MERGE:0] phases      = {merge_o, scan_o && last_step};
  wire           unused_last = phases[MERGE];

  assign ending_o = !rst_i && phases[MERGE-1];

  always @(posedge clk_i) begin
    if (rst_i) begin
      clear_o <= 1'b1;
      scan_o  <= 1'b0;
      merge_o <= {MERGE{1'b0}};
    end else begin
      clear_o <= ending_o || (clear_o && !start_i);
      scan_o  <= start_i || (scan_o && !last_step);
      merge_o <= phases[MERGE-1:0];
    end
  end
endmodule
