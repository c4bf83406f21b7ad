// Binary modular exponentiation on one or two carry-save multipliers, on the common port list.
//
// For X < p and an N-bit Y the result is X^Y mod p, below p. A product scans n = ceil((N+2)/K) groups of K bits, so
// R = 2^(K*n) is at least 4p and no product needs a subtraction. The constant is R^2 mod p. A product takes
// n + MERGE + 1 clocks. There are N + 3 of them, and from left to right one more for each set bit of Y.
module mb_rsa #(
  parameter N             = 256,
  parameter K             = 1,
  parameter MERGE         = 4,
  parameter RIGHT_TO_LEFT = 0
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
  localparam STEPS    = (N + 2 + K - 1) / K;
  localparam PARALLEL = RIGHT_TO_LEFT != 0;

  localparam [1:0] SEL_CONSTANT = 2'd3;

  generate
    if (N < 4 || RIGHT_TO_LEFT < 0 || RIGHT_TO_LEFT > 1) begin : gen_illegal
      illegal_parameter_N_or_RIGHT_TO_LEFT u_stop ();
    end
  endgenerate

  // Sequencing

  wire             start = start_i && ready_o;
  wire             rotate, load, clear, scan, scan_x, scan_one, scan_t, last_product, first, z_we, t_we;
  wire [MERGE-1:0] merge;
  wire [N-1:0]     exponent;
  wire             finish = merge[MERGE-1] && last_product;
  reg  [1:0]       feedback_q, feed_q;

  mb_rsa_control #(.N(N), .STEPS(STEPS), .MERGE(MERGE), .RIGHT_TO_LEFT(RIGHT_TO_LEFT)) u_control (
    .clk_i(clk_i), .rst_i(rst_i), .start_i(start), .bit_i(exponent[PARALLEL ? 0 : N - 1]), .rotate_o(rotate),
    .load_o(load), .clear_o(clear), .scan_o(scan), .merge_o(merge),
    .scan_x_o(scan_x), .scan_one_o(scan_one), .scan_t_o(scan_t), .last_product_o(last_product),
    .first_o(first), .z_we_o(z_we), .t_we_o(t_we)
  );

  // The result is fed back in the clock of done_o, which is in time for a start in that clock but not for a write.
  reg writable_q;

  always @(posedge clk_i) begin
    ready_o    <= rst_i || finish || (ready_o && !start_i);
    writable_q <= rst_i || (ready_o && !start_i);
    done_o     <= !rst_i && finish;
    feed_q     <= !rst_i && finish ? feedback_q : 2'b00;
    if (ready_o) feedback_q <= feedback_i;
  end

  assign in_ready_o = writable_q;

  // Operands. Z is the running power, and T is X in the Montgomery domain or, from right to left, its latest square.

  wire         write = in_valid_i && in_ready_o;
  wire [N-1:0] x, p, r_squared;
  wire         unused_exponent = |exponent;
  reg  [N:0]   z_q, t_q, scanned_q;

  mb_csa_operands #(.N(N), .ROTATE(PARALLEL ? 1 : N - 1)) u_operands (
    .clk_i(clk_i), .write_i(write), .in_sel_i(in_sel_i), .in_data_i(in_data_i),
    .rotate_i(rotate), .feed_i(feed_q), .result_i(z_q[N-1:0]), .x_o(x), .y_o(exponent), .p_o(p)
  );
  mb_word_loader #(.BITS(N)) u_r_squared (
    .clk_i(clk_i), .shift_i(write && in_sel_i == SEL_CONSTANT), .word_i(in_data_i),
    .set_i(1'b0), .value_i({N{1'b0}}), .value_o(r_squared)
  );

  // The shift register follows its source until the scan begins.
  always @(posedge clk_i) begin
    if (load && scan_one) scanned_q <= {{N{1'b0}}, 1'b1};
    else if (scan)        scanned_q <= scanned_q >> K;
    else                  scanned_q <= scan_x ? {1'b0, x} : PARALLEL || scan_t ? t_q : z_q;
  end

  // Multipliers

  wire [N:0]   z_product, t_d;
  wire [K-1:0] q;

  mb_rsa_multiplier #(.N(N), .K(K), .MERGE(MERGE)) u_multiply (
    .clk_i(clk_i), .clear_i(clear), .scan_i(scan), .merge_i(merge),
    .x_i(z_q), .y_i(scanned_q[K-1:0]), .p_i(p), .q_o(q), .product_o(z_product)
  );

  generate
    if (PARALLEL) begin : gen_two_multipliers
      wire [N:0]   t_product;
      wire [K-1:0] unused_q;

      mb_rsa_multiplier #(.N(N), .K(K), .MERGE(MERGE)) u_square (
        .clk_i(clk_i), .clear_i(clear), .scan_i(scan), .merge_i(merge),
        .x_i(t_q), .y_i(scanned_q[K-1:0]), .p_i(p), .q_o(unused_q), .product_o(t_product)
      );

      assign t_d = first ? {1'b0, r_squared} : t_product;
    end else begin : gen_one_multiplier
      assign t_d = z_product;
    end
  endgenerate

  // The last product, (Z + Q*p) / R, is at most p, and is p just when Q = R - 1. So it needs no comparator.
  reg gives_p_q;

  always @(posedge clk_i) begin
    if (load)      gives_p_q <= last_product;
    else if (scan) gives_p_q <= gives_p_q && &q;

    if (gives_p_q && merge[MERGE-1]) z_q <= {N+1{1'b0}};
    else if (z_we)                   z_q <= first ? {1'b0, r_squared} : z_product;

    if (t_we) t_q <= t_d;
  end

  mb_word_unloader #(.BITS(N)) u_unloader (
    .clk_i(clk_i), .clear_i(rst_i || start), .start_i(finish), .value_i(z_q[N-1:0]),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o)
  );
endmodule
