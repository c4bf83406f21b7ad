// Gathers the result of a user's multiplier, which comes in WORDS words: with valid_i if HAS_VALID, and else in the
// clocks that follow its end. The end is a rising done_i, or LATENCY clocks from launched_i.
// finished_o is high in the last clock of a product; from the next, result_o holds its result.
// With overlap_i several products are under way, and due_i says when one of them has had its LATENCY.
module mb_adapter_collector #(
  parameter WORD_BITS  = 32,
  parameter WORDS      = 1,
  parameter HIGH_FIRST = 0,
  parameter HAS_DONE   = 1,
  parameter HAS_VALID  = 0,
  parameter LATENCY    = 0
) (
  input  wire                       clk_i,
  input  wire                       rst_i,
  input  wire                       launched_i,
  input  wire                       done_i,
  input  wire                       overlap_i,
  input  wire                       every_clock_i,
  input  wire                       due_i,
  input  wire                       valid_i,
  input  wire [WORD_BITS-1:0]       word_i,
  output wire                       waiting_o,
  output wire                       ended_o,
  output wire                       unloading_o,
  output wire                       finished_o,
  output reg  [WORD_BITS*WORDS-1:0] result_o
);
  localparam integer LAST = WORDS - 1;

  reg [15:0] count_q;
  reg        waiting_q, low_q, whole_q, unloading_q;
  wire       due;

  // done_i may still be high from the product before, so it counts only once it has been low. But where a product
  // begins in every clock, one ends in every clock too, and done_i has no time to fall.
  wire risen = done_i && (low_q || (HAS_DONE != 0 && every_clock_i));
  wire word  = HAS_VALID != 0 ? valid_i : ended_o || count_q != 0;
  wire whole = word && count_q == LAST[15:0];

  assign ended_o     = HAS_DONE != 0 ? risen : due;
  assign finished_o  = HAS_DONE != 0 ? (whole || whole_q) && (risen || unloading_q) : whole;
  assign waiting_o   = waiting_q;
  assign unloading_o = unloading_q;

  always @(posedge clk_i) begin
    waiting_q   <= (launched_i || waiting_q) && !ended_o && !finished_o;
    low_q       <= HAS_DONE != 0 && (launched_i || waiting_q || overlap_i) && !done_i;
    whole_q     <= (whole || whole_q) && !finished_o;
    unloading_q <= (risen || unloading_q) && !finished_o;
    if (word) count_q <= whole ? 16'd0 : count_q + 1'b1;
    if (rst_i) {count_q, waiting_q, low_q, whole_q, unloading_q} <= 0;
  end

  generate
    if (WORDS == 1) begin : gen_parallel
      always @(posedge clk_i) if (word) result_o <= word_i;
    end else if (HIGH_FIRST != 0) begin : gen_high_first
      always @(posedge clk_i) if (word) result_o <= {result_o[WORD_BITS*LAST-1:0], word_i};
    end else begin : gen_low_first
      always @(posedge clk_i) if (word) result_o <= {word_i, result_o[WORD_BITS*WORDS-1:WORD_BITS]};
    end

    if (HAS_DONE != 0 || HAS_VALID != 0) begin : gen_signalled
      wire unused = due_i;
      assign due = 1'b0;
    end else if (LATENCY == 0) begin : gen_immediate
      wire unused = due_i;
      assign due = launched_i;
    end else begin : gen_counter
      reg [31:0] left_q;
      always @(posedge clk_i) left_q <= rst_i ? 0 : launched_i ? LATENCY : left_q - {31'd0, left_q != 0};
      assign due = overlap_i ? due_i : left_q == 1;
    end
  endgenerate
endmodule
