// The carry-save Montgomery loop. Each step_i replaces D = sum_o + carry_o by (D + y_i*X + q_o*p) / 2^K; K is 1 or 2.
//
// It has 2K rows of 3:2 counters and no carry chain. Nothing overflows, whatever X is; p must be odd. clear_i zeroes D,
// and wins over step_i.
module mb_csa_accumulator #(
  parameter WIDTH = 256,
  parameter K     = 1
) (
  input  wire             clk_i,
  input  wire             clear_i,
  input  wire             step_i,

  input  wire [WIDTH-1:0] x_i,
  input  wire [WIDTH-1:0] p_i,
  input  wire [K-1:0]     y_i,

  output wire [K-1:0]     q_o,
  output reg  [WIDTH-1:0] sum_o,
  output reg  [WIDTH-1:0] carry_o
);
  // Fed in the order X, 2X, p, 2p, the rows never carry out of this width.
  localparam ROW = WIDTH + K;

  // The quotient bits come from D as it is before the step, beside the first rows and not behind them.
  wire x_low = y_i[0] & x_i[0];
  wire u     = sum_o[0] ^ carry_o[0] ^ x_low;

  generate
    if (K == 1) begin : gen_one_bit
      assign q_o = u;
    end else if (K == 2) begin : gen_two_bits
      // With u, column 0 adds up to 2 unless its other three bits are equal.
      wire from_below = (sum_o[0] ^ carry_o[0]) | (sum_o[0] ^ x_low);
      wire v = sum_o[1] ^ carry_o[1] ^ (y_i[0] & x_i[1]) ^ (y_i[1] & x_i[0]) ^ (u & p_i[1]) ^ from_below;
      assign q_o = {v, u};
    end else begin : gen_illegal
      illegal_parameter_K_must_be_1_or_2 u_stop ();
    end
  endgenerate

  wire [2*K-1:0] gates = {q_o, y_i};

  genvar i;
  generate
    for (i = 0; i < 2 * K; i = i + 1) begin : gen_row
      wire [ROW-1:0] term = gates[i] ? {{K{1'b0}}, i < K ? x_i : p_i} << (i % K) : {ROW{1'b0}};
      wire [ROW-1:0] sum_in, carry_in, sum, carry;

      if (i == 0) begin : gen_first
        assign sum_in   = {{K{1'b0}}, sum_o};
        assign carry_in = {{K{1'b0}}, carry_o};
      end else begin : gen_next
        assign sum_in   = gen_row[i-1].sum;
        assign carry_in = gen_row[i-1].carry;
      end

      mb_csa_counters #(.WIDTH(ROW)) u_row (.a_i(sum_in), .b_i(carry_in), .c_i(term), .sum_o(sum), .carry_o(carry));
    end
  endgenerate

  wire [2*K-1:0] unused_zeros = {gen_row[2*K-1].sum[K-1:0], gen_row[2*K-1].carry[K-1:0]};

  always @(posedge clk_i) begin
    if (clear_i) begin
      sum_o   <= {WIDTH{1'b0}};
      carry_o <= {WIDTH{1'b0}};
    end else if (step_i) begin
      sum_o   <= gen_row[2*K-1].sum[ROW-1:K];
      carry_o <= gen_row[2*K-1].carry[ROW-1:K];
    end
  end
endmodule
