// Schedules three products in series on one folded array, and holds the operand that the array scans.
//
// Each product takes STEPS groups of GROUP bits: first those of y_i, then the low groups that the product before it
// gave on low_i. A group is on group_o for one clock, at the multipliers in the next, and its digit products in the
// third. The accumulator holds its sum in the fourth, so a product starts max(STEPS, 3) clocks after the one before.
// y_i is sampled with start_i, which may come only while idle_i is high; idle_i must then stay low until finish_o has
// passed.
//
// Its states, each with the registers that are high in it. Each leads to the next:
//   Idle   none                    until start_i
//   FormT  running_q               T = X * Y, for one period. Its first clock is that of start_i, before running_q
//   FormQ  running_q, use_p_inv_o  Q = T * (-1/p) mod R, for one period
//   FormS  running_q, use_p_o      T + Q * p, for STEPS clocks; finish_o comes four clocks after the last
module mb_llmonpro_schedule #(
  parameter GROUP = 34,
  parameter STEPS = 8
) (
  input  wire                   clk_i,
  input  wire                   rst_i,
  input  wire                   idle_i,
  input  wire                   start_i,

  input  wire [STEPS*GROUP-1:0] y_i,
  input  wire [GROUP-1:0]       low_i,
  output wire [GROUP-1:0]       group_o,

  // The array's other operand: p', p, or else X.
  output reg                    use_p_inv_o,
  output reg                    use_p_o,
  // The clock after start_i.
  output reg                    begun_o,
  // The registered digit products are the first of a product.
  output wire                   first_o,
  // The accumulator has had its first step; it holds the last step of T; it holds the last step of S.
  output wire                   flowing_o,
  output wire                   t_ends_o,
  output wire                   s_ends_o,
  // The clock after s_ends_o.
  output reg                    finish_o
);
  localparam LOOP   = 3;
  localparam PERIOD = STEPS > LOOP ? STEPS : LOOP;
  localparam INDEX  = $clog2(PERIOD);
  // Where low_i must enter the queue to reach its head when the next product wants it.
  localparam ENTRY  = PERIOD - LOOP;
  localparam integer LAST = STEPS - 1;

  generate
    if (GROUP < 1 || STEPS < 1) begin : gen_illegal
      illegal_parameter_GROUP_or_STEPS u_stop ();
    end
  endgenerate

  // The counter names the step that is on group_o.

  wire [INDEX-1:0] step, unused_next;
  wire             period_ends;
  reg              running_q;

  wire stepping = start_i || running_q;
  wire last     = STEPS == PERIOD ? period_ends : step == LAST[INDEX-1:0];
  wire t_ends   = stepping && last && !use_p_inv_o && !use_p_o;
  wire s_ends   = last && use_p_o;

  mb_counter #(.COUNT(PERIOD)) u_step (
    .clk_i(clk_i), .clear_i(rst_i || s_ends), .step_i(stepping),
    .value_o(step), .next_o(unused_next), .last_o(period_ends)
  );

  always @(posedge clk_i) begin
    if (rst_i || s_ends) begin
      running_q   <= 1'b0;
      use_p_inv_o <= 1'b0;
      use_p_o     <= 1'b0;
    end else begin
      running_q <= stepping;
      if (period_ends) {use_p_o, use_p_inv_o} <= {use_p_inv_o, !use_p_inv_o};
    end
    begun_o  <= start_i;
    finish_o <= s_ends_o && !rst_i;
  end

  mb_delay #(.DEPTH(LOOP - 1)) u_first (.clk_i(clk_i), .clear_i(1'b0), .d_i(step == {INDEX{1'b0}}), .q_o(first_o));
  mb_delay #(.WIDTH(3), .DEPTH(LOOP)) u_trail (
    .clk_i(clk_i), .clear_i(rst_i), .d_i({stepping, t_ends, s_ends}), .q_o({flowing_o, t_ends_o, s_ends_o})
  );

  // One queue holds what is left of Y, with the low groups of T and then of Q following it down. The register of its
  // head is in the multipliers.

  reg [PERIOD*GROUP-1:0]     queue_d;
  reg [(PERIOD-1)*GROUP-1:0] queue_q;

  always @* begin
    queue_d = {{GROUP{1'b0}}, queue_q};
    if (flowing_o) queue_d[ENTRY*GROUP +: GROUP] = low_i;
    if (idle_i)    queue_d                       = {{(PERIOD-STEPS)*GROUP{1'b0}}, y_i};
  end

  always @(posedge clk_i) queue_q <= queue_d[PERIOD*GROUP-1:GROUP];

  assign group_o = queue_d[GROUP-1:0];
endmodule
