// The row of elements of the interleaved pipeline, with the quotient logic of element 0 and a register for the result.
//
// Digit j of X is given with step_i, 4j + 1 clocks after load_i. Element m copies
// its part of y_i 4m clocks after load_i. The next load_i may come in the clock after element 0 has finished.
module mb_interleaved_array #(
  parameter BITS      = 257,
  parameter K         = 16,
  parameter W         = 24,
  parameter ELEMENTS  = 6,
  parameter HARD      = 1,
  parameter PIPELINED = 1
) (
  input  wire            clk_i,
  input  wire            rst_i,

  input  wire            load_i,
  input  wire [BITS-1:0] y_i,
  input  wire [BITS-1:0] p_i,
  input  wire [K-1:0]    p_inv_i,
  // The last element copies y_i at the coming edge.
  output wire            loaded_o,

  input  wire            step_i,
  input  wire            first_i,
  input  wire            last_i,
  input  wire [K-1:0]    x_i,
  // Three clocks after step_i, so the next one is due in the coming clock.
  output wire            next_o,

  // The last clock of a product, and the clock after it.
  output wire            ending_o,
  output wire            done_o,
  // The result, with done_o. With two elements or more, its lowest two words are there with ending_o too.
  output wire [BITS-1:0] fresh_o,
  // The result, from the clock after done_o until element 0 reaches the last digit of the next product.
  output wire [BITS-1:0] result_o
);
  localparam SPAN = 2 * W * ELEMENTS;
  localparam LAST = ELEMENTS - 1;

  // Padding, the bits that the division by 2^K drops, and the outputs that only an end of the row needs go unused.
  /* verilator lint_off UNUSEDSIGNAL */
  wire [SPAN-1:0]   y = {{SPAN-BITS{1'b0}}, y_i};
  wire [SPAN-1:0]   p = {{SPAN-BITS{1'b0}}, p_i};
  wire [SPAN+K-1:0] kept, fresh;
  wire [K-1:0]      q;
  reg  [K-1:0]      top_q, kept_top_q;

  genvar m;
  generate
    for (m = 0; m < ELEMENTS; m = m + 1) begin : gen_element
      wire         load, step, first_in, last_in, first, last;
      wire [3:0]   phase;
      wire [K-1:0] factor_in, factor, above, y_low, s_low;
      wire [K:0]   carry;
      wire [W+K:0] acc;
      reg          ended_q;
      reg  [W-1:0] low_q, high_q;

      if (m == 0) begin : gen_bottom
        assign load      = load_i;
        assign step      = step_i;
        assign first_in  = first_i;
        assign last_in   = last_i;
        assign factor_in = phase[0] ? q : x_i;
        assign carry     = {K+1{1'b0}};
      end else begin : gen_above_another
        assign load      = gen_element[m-1].phase[2] && gen_element[m-1].first;
        assign step      = gen_element[m-1].phase[3];
        assign first_in  = gen_element[m-1].first;
        assign last_in   = gen_element[m-1].last;
        assign factor_in = gen_element[m-1].factor;
        assign carry     = gen_element[m-1].acc[W +: K+1];
      end

      if (m == LAST) begin : gen_top
        assign above = top_q;
      end else begin : gen_below_another
        assign above = gen_element[m+1].acc[K-1:0];
      end

      mb_interleaved_element #(.K(K), .W(W), .HARD(HARD), .PIPELINED(PIPELINED)) u_element (
        .clk_i(clk_i), .rst_i(rst_i), .load_i(load), .y_i(y[2*W*m +: 2*W]), .p_i(p[2*W*m +: 2*W]),
        .step_i(step), .first_i(first_in), .last_i(last_in), .factor_i(factor_in), .carry_i(carry), .above_i(above),
        .phase_o(phase), .first_o(first), .last_o(last), .factor_o(factor), .acc_o(acc),
        .y_low_o(y_low), .s_low_o(s_low)
      );

      // An element holds a word for one clock only, so the words of the last digit are caught as they pass.
      always @(posedge clk_i) begin
        ended_q <= !rst_i && phase[3] && last;
        if (phase[2] && last) low_q  <= acc[W-1:0];
        if (ended_q)          high_q <= acc[W-1:0];
      end
      assign kept[2*W*m +: 2*W] = {high_q, low_q};
    end
  endgenerate
  /* verilator lint_on UNUSEDSIGNAL */

  // The carry out of the last word is the word above it. It is below 2^K, since S fits in the row.
  wire [K-1:0] top = gen_element[LAST].acc[W +: K];

  always @(posedge clk_i) begin
    if (gen_element[LAST].phase[0]) top_q      <= top;
    if (done_o)                     kept_top_q <= top;
  end

  // x * Y[0] is formed a clock ahead, which leaves phase 0 an addition and one multiplication for q.
  wire [K-1:0] early_d;
  reg  [K-1:0] early_q;
  wire [K-1:0] low_sum = early_q + gen_element[0].s_low;

  mb_mul #(.A(K), .B(K), .P(K), .HARD(HARD)) u_early (.a_i(x_i), .b_i(gen_element[0].y_low), .p_o(early_d));
  mb_mul #(.A(K), .B(K), .P(K), .HARD(HARD)) u_quotient (.a_i(low_sum), .b_i(p_inv_i), .p_o(q));

  always @(posedge clk_i) early_q <= early_d;

  assign kept[SPAN +: K] = kept_top_q;
  assign fresh           = {top, gen_element[LAST].acc[W-1:0], kept[SPAN-W-1:0]};

  assign loaded_o = gen_element[LAST].load;
  assign next_o   = gen_element[0].phase[2];
  assign ending_o = gen_element[LAST].phase[3] && gen_element[LAST].last;
  assign done_o   = gen_element[LAST].ended_q;
  assign fresh_o  = fresh[K +: BITS];
  assign result_o = kept[K +: BITS];
endmodule
