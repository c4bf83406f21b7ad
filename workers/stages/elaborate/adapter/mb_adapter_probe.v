// In simulation only: stands between the adapter and the multiplier, to find out what the multiplier really needs.
// X and Y are garbage until they are offered, so that no work on them can come before the cycles that are counted.
// The bits of probe_i are those of `Probe` in workers/stages/simulate/probes.py.
`ifdef MB_PROBE
module mb_adapter_probe #(
  parameter OPERAND_WORDS  = 1,
  parameter CONSTANT_WORDS = 1,
  parameter RESULT_WORDS   = 1,
  parameter LATENCY        = 0
) (
  input  wire                         clk_i,
  input  wire                         rst_i,
  input  wire [9:0]                   probe_i,
  input  wire                         offer_i,
  input  wire                         begun_i,
  input  wire                         launched_i,
  input  wire                         first_i,
  input  wire                         running_i,
  input  wire                         finished_i,
  input  wire                         loading_i,
  input  wire                         unloading_i,
  input  wire [32*OPERAND_WORDS-1:0]  x_i,
  input  wire [32*OPERAND_WORDS-1:0]  y_i,
  input  wire [32*OPERAND_WORDS-1:0]  p_i,
  input  wire [32*CONSTANT_WORDS-1:0] constant_i,
  input  wire [32*RESULT_WORDS-1:0]   result_i,
  output wire [32*OPERAND_WORDS-1:0]  x_o,
  output wire [32*OPERAND_WORDS-1:0]  y_o,
  output wire [32*OPERAND_WORDS-1:0]  p_o,
  output wire [32*CONSTANT_WORDS-1:0] constant_o,
  output wire                         burst_o,
  output wire                         overlap_o,
  output wire                         due_o,
  output wire                         stall_o,
  output wire                         out_valid_o,
  input  wire                         out_ready_i,
  output wire [31:0]                  out_data_o,
  output reg  [31:0]                  load_clocks_o,
  output reg  [31:0]                  unload_clocks_o
);
  localparam integer BITS = 32 * OPERAND_WORDS, LAST = RESULT_WORDS - 1;

  // A burst takes its operands from a queue and leaves its results in another, so the word bus does not pace it.
  // A third has the clock at which each product is due. `LONGEST_BURST` in probes.py follows from their length.
  reg [2*BITS-1:0]          operands_q[0:2047];
  reg [32*RESULT_WORDS-1:0] results_q [0:2047];
  reg [31:0]                dues_q    [0:2047];
  reg [10:0] pushed_q, begun_q, launched_q, passed_q, stored_q, read_q;
  reg [7:0]  index_q;
  reg [31:0] now_q, load_q, unload_q;
  reg [15:0] noise_q;
  reg [1:0]  age_q;
  reg        finished_q;

  // A product's operands stay on the ports until the next one begins.
  wire [10:0]                latest   = begun_i ? begun_q : begun_q - 1'b1;
  wire [2*BITS-1:0]          pair     = burst_o ? operands_q[latest] : {y_i, x_i};
  wire [32*RESULT_WORDS-1:0] result   = results_q[read_q];
  wire                       early    = !offer_i && !running_i;
  wire                       spoiling = probe_i[9] ? first_i : running_i && !offer_i && (!probe_i[4] || &age_q);
  wire [3:0]                 spoilt   = spoiling ? probe_i[3:0] : 4'd0;

  assign x_o         = early || spoilt[0] ? ~pair[BITS-1:0] : pair[BITS-1:0];
  assign y_o         = early || spoilt[1] ? ~pair[2*BITS-1:BITS] : pair[2*BITS-1:BITS];
  assign p_o         = spoilt[2] ? ~p_i : p_i;
  assign constant_o  = spoilt[3] ? ~constant_i : constant_i;
  assign stall_o     = probe_i[5] && noise_q[0];
  assign burst_o     = probe_i[6];
  assign overlap_o   = probe_i[7];
  assign due_o       = passed_q != launched_q && dues_q[passed_q] == now_q;
  assign out_valid_o = stored_q != read_q;
  assign out_data_o  = result[32*index_q+:32];

  always @(posedge clk_i) begin
    noise_q    <= {noise_q[14:0], ~^(noise_q & 16'hd008)};
    age_q      <= offer_i ? 2'd0 : age_q + {1'b0, ~&age_q};
    finished_q <= finished_i;
    now_q      <= now_q + 1;
    load_q     <= loading_i ? load_q + 1 : 0;
    unload_q   <= unloading_i ? unload_q + 1 : 0;
    if (load_q > load_clocks_o) load_clocks_o <= load_q;
    if (unload_q > unload_clocks_o) unload_clocks_o <= unload_q;
    if (probe_i[8]) begin
      operands_q[pushed_q] <= {y_i, x_i};
      pushed_q             <= pushed_q + 1'b1;
    end
    if (burst_o && begun_i) begun_q <= begun_q + 1'b1;
    if (overlap_o && launched_i) begin
      dues_q[launched_q] <= now_q + LATENCY;
      launched_q         <= launched_q + 1'b1;
    end
    if (due_o) passed_q <= passed_q + 1'b1;
    if (burst_o && finished_q) begin
      results_q[stored_q] <= result_i;
      stored_q            <= stored_q + 1'b1;
    end
    if (out_valid_o && out_ready_i)
      {read_q, index_q} <= index_q == LAST[7:0] ? {read_q + 1'b1, 8'd0} : {read_q, index_q + 1'b1};
    if (rst_i) {pushed_q, begun_q, launched_q, passed_q, stored_q, read_q, index_q} <= 0;
    if (rst_i) {now_q, noise_q, load_clocks_o, unload_clocks_o} <= 0;
  end
endmodule
`endif
