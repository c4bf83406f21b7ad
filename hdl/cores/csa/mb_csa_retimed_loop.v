// mb_csa_accumulator with the quotient bits in a register, so that no logic lies before their way across the rows.
//
// They are formed a clock early, from the next D and from next_y_i, which must be y_i of the next clock. So X and p
// must be steady from the last clock of clear_i, and the steps must follow it without a gap.
module mb_csa_retimed_loop #(
  parameter WIDTH = 256,
  parameter K     = 1
) (
  input  wire             clk_i,
  input  wire             clear_i,
  input  wire             step_i,

  input  wire [WIDTH-1:0] x_i,
  input  wire [WIDTH-1:0] p_i,
  input  wire [K-1:0]     y_i,
  input  wire [K-1:0]     next_y_i,

  output reg  [WIDTH-1:0] sum_o,
  output reg  [WIDTH-1:0] carry_o
);
  localparam ROW = WIDTH + K;

  reg  [K-1:0]     q_q;
  wire [2*K-1:0]   gates = {q_q, y_i};
  wire [WIDTH-1:0] sum_d, carry_d;
  wire [K-1:0]     unused_sum, unused_carry;

  genvar i;
  generate
    for (i = 0; i < 2 * K; i = i + 1) begin : gen_row
      wire [ROW-1:0] term = gates[i] ? {{K{1'b0}}, i < K ? x_i : p_i} << (i % K) : {ROW{1'b0}};
      wire [ROW-1:0] sum_in, carry_in, sum, carry;
      // A gated counter is two LUTs, and synthesis would spend more. It may in the columns that lead to the quotient.
      (* keep *) wire [2*(ROW-2*K)-1:0] unused_kept;

      assign unused_kept = {sum[ROW-1:2*K], carry[ROW-1:2*K]};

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

  assign {sum_d, unused_sum}     = gen_row[2*K-1].sum;
  assign {carry_d, unused_carry} = gen_row[2*K-1].carry;

  wire [K-1:0] s     = clear_i ? {K{1'b0}} : sum_d[K-1:0];
  wire [K-1:0] c     = clear_i ? {K{1'b0}} : carry_d[K-1:0];
  wire         x_low = next_y_i[0] & x_i[0];
  wire         u     = s[0] ^ c[0] ^ x_low;

  generate
    if (K == 1) begin : gen_one_bit
      always @(posedge clk_i) q_q <= u;
    end else if (K == 2) begin : gen_two_bits
      // With u, column 0 adds up to 2 unless its other three bits are equal.
      wire from_below = (s[0] ^ c[0]) | (s[0] ^ x_low);
      wire v = s[1] ^ c[1] ^ (next_y_i[0] & x_i[1]) ^ (next_y_i[1] & x_i[0]) ^ (u & p_i[1]) ^ from_below;
      always @(posedge clk_i) q_q <= {v, u};
    end else begin : gen_illegal
      illegal_parameter_K_must_be_1_or_2 u_stop ();
    end
  endgenerate

  always @(posedge clk_i) begin
    if (clear_i)     {sum_o, carry_o} <= {2*WIDTH{1'b0}};
    else if (step_i) {sum_o, carry_o} <= {sum_d, carry_d};
  end
endmodule
