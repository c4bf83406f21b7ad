// The carry-save Montgomery multiplier that scans K = 1 or 2 bits of Y per clock, on the common port list.
//
// For X, Y < p the result is (X*Y + Q*p) / R, below 2p, with R = 2^(K*ceil(N/K)). There is no constant. A product
// takes ceil(N/K) + MERGE clocks after the one that samples the start.
module mb_csa #(
  parameter N     = 256,
  parameter K     = 1,
  parameter MERGE = 4
) (
  input  wire        clk_i,
  input  wire        rst_i,

  input  wire        in_valid_i,
  output wire        in_ready_o,
  input  wire [1:0]  in_sel_i,
  input  wire [31:0] in_data_i,

  input  wire        start_i,
  output reg         ready_o,
  input  wire [1:0]  feedback_i,
  output reg         done_o,

  output wire        out_valid_o,
  input  wire        out_ready_i,
  output wire [31:0] out_data_o
);
  localparam STEPS  = (N + K - 1) / K;
  localparam Y_BITS = STEPS * K;

  generate
    if (N < 4) begin : gen_illegal
      illegal_parameter_N_must_be_4_or_more u_stop ();
    end
  endgenerate

  wire             start = start_i && ready_o;
  wire             clear, scan, ending;
  wire [MERGE-1:0] merge;
  wire             finish = merge[MERGE-1];
  reg  [1:0]       feedback_q, feed_q;

  mb_csa_control #(.STEPS(STEPS), .MERGE(MERGE)) u_control (
    .clk_i(clk_i), .rst_i(rst_i), .start_i(start),
    .clear_o(clear), .scan_o(scan), .merge_o(merge), .ending_o(ending)
  );

  always @(posedge clk_i) begin
    ready_o <= rst_i || finish || (ready_o && !start_i);
    done_o  <= !rst_i && finish;
    feed_q  <= ending ? feedback_q : 2'b00;
    if (ready_o) feedback_q <= feedback_i;
  end

  assign in_ready_o = ready_o;

  wire [N-1:0]      x, p, sum, carry;
  wire [Y_BITS-1:0] y;
  wire [N:0]        total;
  wire [K-1:0]      unused_q;
  wire              unused_y = |y[Y_BITS-1:K];
  reg  [N:0]        result_q;

  mb_csa_operands #(.N(N), .Y_BITS(Y_BITS), .ROTATE(K)) u_operands (
    .clk_i(clk_i), .write_i(in_valid_i && in_ready_o), .in_sel_i(in_sel_i), .in_data_i(in_data_i),
    .rotate_i(scan), .feed_i(feed_q), .result_i(total[Y_BITS-1:0]), .x_o(x), .y_o(y), .p_o(p)
  );
  mb_csa_accumulator #(.WIDTH(N), .K(K)) u_accumulator (
    .clk_i(clk_i), .clear_i(clear), .step_i(scan), .x_i(x), .p_i(p), .y_i(y[K-1:0]),
    .q_o(unused_q), .sum_o(sum), .carry_o(carry)
  );
  mb_csa_merge #(.WIDTH(N), .CLOCKS(MERGE)) u_merge (
    .clk_i(clk_i), .phase_i(merge), .a_i(sum), .b_i(carry), .total_o(total)
  );

  always @(posedge clk_i) if (finish) result_q <= total;

  mb_word_unloader #(.BITS(N + 1)) u_unloader (
    .clk_i(clk_i), .clear_i(rst_i || start), .start_i(finish), .value_i(result_q),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o)
  );
endmodule
