// LLMonPro's three arrays folded onto one of ROWS x L digit multipliers, with an accumulator for each column.
//
// The column sums, and so the results, are those of mb_llmonpro_unfolded, whose ports these are. With
// STEPS = ceil(L/ROWS), finish_o is high in clock 2*max(STEPS, 3) + STEPS + 3 after the edge that samples start_i. The
// outputs hold from that clock until the next start, and the operands must hold until it.
module mb_llmonpro_folded #(
  parameter K      = 16,
  parameter DIGITS = 16,
  parameter L      = 16,
  parameter ROWS   = 2,
  parameter HARD   = 1
) (
  input  wire                        clk_i,
  input  wire                        rst_i,
  input  wire                        idle_i,
  input  wire                        start_i,
  output wire                        finish_o,

  input  wire [L*(K+1)-1:0]          x_i,
  input  wire [L*(K+1)-1:0]          y_i,
  input  wire [DIGITS*K-1:0]         p_i,
  input  wire [L*K-1:0]              p_inv_i,

  output wire [(DIGITS+1)*(K+2)-1:0] sums_o,
  output wire [1:0]                  carry_o
);
  localparam D       = K + 1;
  localparam WIDTH   = K + $clog2(2 * L + 1);
  localparam STEPS   = (L + ROWS - 1) / ROWS;
  // Zero digits go in below Y, so that the last step ends exactly at digit L - 1.
  localparam PAD     = STEPS * ROWS - L;
  localparam COLUMNS = ROWS + DIGITS + 1;

  wire [ROWS*D-1:0]        group;
  wire [COLUMNS*WIDTH-1:0] columns;
  wire [COLUMNS*D-1:0]     digits;
  wire                     use_p_inv, use_p, begun, first, unused_flowing, t_ends, s_ends;

  mb_llmonpro_schedule #(.GROUP(ROWS * D), .STEPS(STEPS)) u_schedule (
    .clk_i(clk_i), .rst_i(rst_i), .idle_i(idle_i), .start_i(start_i),
    .y_i({y_i, {PAD*D{1'b0}}}), .low_i(digits[ROWS*D-1:0]), .group_o(group),
    .use_p_inv_o(use_p_inv), .use_p_o(use_p), .begun_o(begun), .first_o(first),
    .flowing_o(unused_flowing), .t_ends_o(t_ends), .s_ends_o(s_ends), .finish_o(finish_o)
  );

  // The operand that all rows share

  wire [L*K-1:0] p = {{(L-DIGITS)*K{1'b0}}, p_i};
  wire [L*D-1:0] p_digits, p_inv_digits;

  genvar i;
  generate
    for (i = 0; i < L; i = i + 1) begin : gen_widen
      assign p_digits[i*D +: D]     = {1'b0, p[i*K +: K]};
      assign p_inv_digits[i*D +: D] = {1'b0, p_inv_i[i*K +: K]};
    end
  endgenerate

  wire [L*D-1:0] shared = use_p ? p_digits : use_p_inv ? p_inv_digits : x_i;

  mb_llmonpro_array #(
    .K(K), .A_DIGITS(ROWS), .B_DIGITS(L), .B_BITS(D), .COUNT(COLUMNS), .WIDTH(WIDTH), .HARD(HARD), .REGISTERED(1)
  ) u_array (.clk_i(clk_i), .a_i(group), .b_i(shared), .columns_o(columns));

  // The accumulators move down ROWS columns per step. The lowest ROWS are complete; the rest are after the last step.

  wire [COLUMNS*WIDTH-1:0] totals;
  reg  [WIDTH-K-1:0]       below_q;

  generate
    for (i = 0; i < COLUMNS; i = i + 1) begin : gen_column
      reg [WIDTH-1:0] total_q;
      assign totals[i*WIDTH +: WIDTH] = total_q;

      if (i + ROWS < COLUMNS) begin : gen_continued
        wire [WIDTH-1:0] earlier = first ? {WIDTH{1'b0}} : totals[(i+ROWS)*WIDTH +: WIDTH];
        always @(posedge clk_i) total_q <= columns[i*WIDTH +: WIDTH] + earlier;
      end else begin : gen_fresh
        always @(posedge clk_i) total_q <= columns[i*WIDTH +: WIDTH];
      end
    end
  endgenerate

  always @(posedge clk_i) below_q <= first ? {WIDTH-K{1'b0}} : totals[(ROWS-1)*WIDTH+K +: WIDTH-K];

  mb_llmonpro_normalise #(.K(K), .COUNT(COLUMNS), .WIDTH(WIDTH)) u_digits (
    .columns_i(totals), .carry_i(below_q), .digits_o(digits)
  );

  // Digits L - 1 and up of T, and then of S, are added up. The lowest sum starts at 2^K - 1, which rounds its carry up.

  generate
    for (i = 0; i < DIGITS + 2; i = i + 1) begin : gen_sum
      reg [K+1:0] sum_q;

      always @(posedge clk_i) begin
        if (begun)                 sum_q <= {2'b00, {K{i == 0}}};
        else if (t_ends || s_ends) sum_q <= sum_q + {1'b0, digits[(ROWS-1+i)*D +: D]};
      end

      if (i == 0) begin : gen_carry
        assign carry_o = sum_q[K +: 2];
      end else begin : gen_result
        assign sums_o[(i-1)*(K+2) +: K+2] = sum_q;
      end
    end
  endgenerate
endmodule
