// The adder that merges a sum and a carry vector, in CLOCKS = 1 or 4 clocks.
//
// The caller holds a_i and b_i, and raises each bit of phase_i in turn for one clock. With the last, total_o is their
// sum. In one clock the adder is a single carry chain. In four it is cut into segments, with a register for the carry
// into each: they add with a carry of 0, then of 1, then a short chain finds the true carries, and they add with those.
module mb_csa_merge #(
  parameter WIDTH  = 256,
  parameter CLOCKS = 4
) (
  input  wire              clk_i,
  input  wire [CLOCKS-1:0] phase_i,
  input  wire [WIDTH-1:0]  a_i,
  input  wire [WIDTH-1:0]  b_i,
  output wire [WIDTH:0]    total_o
);
  // About the square root of WIDTH, which makes the segments and the chain across them equally long.
  localparam SEGMENT = 1 << ($clog2(WIDTH) / 2);
  localparam CUTS    = (WIDTH - 1) / SEGMENT;

  wire unused = clk_i | (|phase_i);

  genvar i;
  generate
    if (CLOCKS == 1) begin : gen_whole
      assign total_o = {1'b0, a_i} + {1'b0, b_i};
    end else if (CLOCKS == 4 && CUTS > 0) begin : gen_segments
      reg  [CUTS-1:0] carries_q, with_0_q, with_1_q;
      wire [CUTS:0]   carries_in = {carries_q, 1'b0};
      wire [CUTS:0]   carries_out;

      for (i = 0; i <= CUTS; i = i + 1) begin : gen_segment
        localparam AT   = i * SEGMENT;
        localparam BITS = i < CUTS ? SEGMENT : WIDTH - AT;

        assign {carries_out[i], total_o[AT +: BITS]} =
          {1'b0, a_i[AT +: BITS]} + {1'b0, b_i[AT +: BITS]} + {{BITS{1'b0}}, carries_in[i]};
      end

      assign total_o[WIDTH] = carries_out[CUTS];

      // A segment's two trial carries act as the two bits of one adder column: 11 makes a carry, and 01 passes one on.
      wire [CUTS:0] across       = ({1'b0, with_0_q} + {1'b0, with_1_q}) ^ {1'b0, with_0_q ^ with_1_q};
      wire          unused_first = across[0];

      always @(posedge clk_i) begin
        with_1_q  <= carries_out[CUTS-1:0];
        with_0_q  <= with_1_q;
        carries_q <= phase_i[2] ? across[CUTS:1] : {CUTS{phase_i[0]}};
      end
    end else begin : gen_illegal
      illegal_parameter_CLOCKS_must_be_1_or_4_and_WIDTH_2_or_more u_stop ();
    end
  endgenerate
endmodule
