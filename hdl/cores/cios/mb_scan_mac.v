// The one multiplier and the word adder of an operand-scanning core. They make these steps, one at a time:
//
//   xy     (carry, sum) = x_i * Y[i] + t_i + carry      Y[i] is y_i of the latest step that came with new_y_i
//   q      q = q_word_i * p_inv_i mod 2^K
//   qp     (carry, sum) = p_i * q + t_i + carry
//   close  (carry, sum) = t_i + carry
//
// A step is asked for one clock before the clock in which it takes its factors. It reads t_i in the clock after that,
// and multiplies for LATENCY clocks (a close takes one), in the last of which its ends_o is high. In the next clock
// sum_o is valid, and a step that was asked for with that ends_o takes its factors. Between steps sum_o is zero.
//
// new_y_i clears the carry. So does a q step, unless FINE. With FINE, xy and qp steps alternate: q and qp work on the
// sum of the xy step before them, in place of q_word_i and of t_i + carry, and the carry of xy stays on carry_o up to
// the clock of the qp sum. A q step must then be asked for one clock after xy_ends_o.
module mb_scan_mac #(
  parameter K    = 32,
  parameter HARD = 1,
  parameter TILE = 16,
  parameter FINE = 0
) (
  input  wire         clk_i,
  input  wire         rst_i,

  input  wire         new_y_i,
  input  wire         xy_i,
  input  wire         q_i,
  input  wire         qp_i,
  input  wire         close_i,
  output wire         xy_ends_o,
  output wire         q_ends_o,
  output wire         qp_ends_o,
  output reg          close_ends_o,

  output reg          take_x_o,
  output reg          take_y_o,
  output reg          take_p_o,
  input  wire [K-1:0] x_i,
  input  wire [K-1:0] y_i,
  input  wire [K-1:0] p_i,
  input  wire [K-1:0] p_inv_i,

  input  wire [K-1:0] q_word_i,
  input  wire [K-1:0] t_i,
  output wire [K-1:0] sum_o,
  output reg  [K-1:0] carry_o
);
  localparam LATENCY = 1 + 2 * $clog2((K + TILE - 1) / TILE);

  // Timing

  reg  take_inv_q, take_q_q, take_close_q, is_xy_q, is_q_q, is_qp_q, read_t_q, add_q;
  wire ends;
  wire take = take_x_o || take_inv_q || take_p_o;

  mb_delay #(.DEPTH(LATENCY)) u_timer (.clk_i(clk_i), .clear_i(rst_i), .d_i(take), .q_o(ends));

  assign {xy_ends_o, q_ends_o, qp_ends_o} = {is_xy_q, is_q_q, is_qp_q} & {3{ends}};

  always @(posedge clk_i) begin
    if (rst_i) begin
      {take_y_o, take_x_o, take_inv_q, take_p_o, take_close_q, close_ends_o} <= 6'b0;
    end else begin
      {take_y_o, take_x_o, take_inv_q, take_p_o, take_close_q} <= {new_y_i, xy_i, q_i, qp_i, close_i};
      close_ends_o <= take_close_q;
    end
    if (take) {is_xy_q, is_q_q, is_qp_q} <= {take_x_o, take_inv_q, take_p_o};
    take_q_q <= q_ends_o;
    read_t_q <= take_x_o || take_close_q || (FINE == 0 && take_p_o);
    add_q    <= xy_ends_o || qp_ends_o || close_ends_o;
  end

  // Multiplier

  reg  [K-1:0]   a_q, b_q;
  reg  [K:0]     addend_q;
  wire [2*K-1:0] product;
  wire [K-1:0]   q = product[K-1:0];

  always @(posedge clk_i) if (take) a_q <= take_x_o ? x_i : take_p_o ? p_i : p_inv_i;

  generate
    if (FINE != 0) begin : gen_alternating
      // Y[i] and q change places at every step.
      reg  [K-1:0] parked_q;
      wire [K-1:0] unused = q_word_i;
      always @(posedge clk_i) begin
        if (take)              b_q      <= take_y_o ? y_i : take_inv_q ? addend_q[K-1:0] : take_q_q ? q : parked_q;
        if (take && !take_q_q) parked_q <= b_q;
      end
    end else begin : gen_sweeping
      always @(posedge clk_i) if (take_y_o || take_inv_q || take_q_q) b_q <= take_y_o ? y_i : take_q_q ? q : q_word_i;
    end
  endgenerate

  mb_scan_mul #(.A(K), .B(K), .HARD(HARD), .TILE(TILE)) u_mul (
    .clk_i(clk_i), .clear_i(!ends), .a_i(a_q), .b_i(b_q), .p_o(product)
  );

  // Adder. The word of t and the carry are added while the multiplier works, which leaves one addition of 2K bits.

  wire [2*K-1:0] sum      = product + {{K-1{1'b0}}, addend_q};
  wire           keep_sum = FINE != 0 && is_xy_q;

  always @(posedge clk_i) begin
    if (add_q && !keep_sum) addend_q <= {K+1{1'b0}};
    else if (read_t_q)      addend_q <= {1'b0, t_i} + {1'b0, carry_o};
    else if (add_q)         addend_q <= {1'b0, sum_o};

    if (read_t_q || take_y_o || (FINE == 0 && take_q_q)) carry_o <= {K{1'b0}};
    else if (add_q)                                      carry_o <= sum[2*K-1:K];
  end

  assign sum_o = sum[K-1:0];
endmodule
