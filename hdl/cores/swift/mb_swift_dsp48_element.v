// One row of swift in two DSP48s: T' = (T + q*p) / 2^17 + x*Y. Every output follows its input by 7 clocks.
//
// first_i marks clock 0 of a row. T[j] comes in clock j; p' in clock 0 and Y[j] in clock j + 1, both on y_i; p[j] in
// clock j + 2; x in clock 1. y_i and p_i are zero in all other clocks, and the next row may follow the last digit of
// T at once. There is no reset: between products first_i stays high, which empties the element.
//
// Column c is T[c] + x*Y[c-1] + q*p[c]. It leaves the first block in clock c + 3, the adder in clock c + 4 and the
// second block in clock c + 6. Column 0 of the first block is q, which the second needs three clocks before it can add
// anything. PCOUT would bring column 1 two clocks too early, so the blocks are joined through C.
module mb_swift_dsp48_element (
  input  wire        clk_i,

  input  wire        first_i,
  input  wire [16:0] t_i,
  input  wire [16:0] x_i,
  input  wire [16:0] y_i,
  input  wire [16:0] p_i,

  output wire        first_o,
  output wire [16:0] t_o,
  output wire [16:0] y_o,
  output wire [16:0] p_o
);
  localparam K = 17, SKEW = 7;

  wire [K-1:0]  xy_low, xy_high, t_late, t_plus_xy, sum_high;
  wire          unused_xy_carry, sum_carry;
  reg  [K-1:0]  xy_high_q;
  // Bit n is high in clock n of a row.
  reg  [SKEW:1] clock_q;
  reg           fold_q, idle_q;

  wire takes_factor = first_i || clock_q[1];

  always @(posedge clk_i) begin
    clock_q   <= {clock_q[SKEW-1:1], first_i};
    fold_q    <= !takes_factor;
    // From column 1 after a product's last row to column -2 before the next one's first.
    idle_q    <= clock_q[2] && clock_q[5];
    xy_high_q <= xy_high;
  end

  // T[0]*p', and then x*Y[j] plus the high half of the column before. So its low halves are q and the digits of x*Y.
  mb_dsp48 #(.A_REGS(1)) u_xy (
    .clk_i(clk_i), .b_en_i(takes_factor), .fold_i(fold_q), .clear_i(1'b0),
    .a_i(y_i), .b_i(first_i ? t_i : x_i), .c_i({2*K{1'b0}}), .carry_i(1'b0),
    .p_o({unused_xy_carry, xy_high, xy_low})
  );

  // Where rows follow at once, q has taken the place of the top digit of x*Y, which is still in the last high half.
  mb_swift_adder #(.K(K)) u_add_t (
    .clk_i(clk_i), .a_i(t_late), .b_i(clock_q[3] ? xy_high_q : xy_low), .sum_o(t_plus_xy)
  );

  // Beside its product, a DSP48E1 adds only one word. So C holds two digits side by side: the high half of the column
  // before, and the next column of T + x*Y. The one bit that would overlap them comes a clock later, as the carry.
  mb_dsp48 #(.A_REGS(2)) u_qp (
    .clk_i(clk_i), .b_en_i(clock_q[3]), .fold_i(1'b0), .clear_i(idle_q),
    .a_i(p_i), .b_i(xy_low), .c_i({t_plus_xy, sum_high}), .carry_i(sum_carry),
    .p_o({sum_carry, sum_high, t_o})
  );

  mb_delay #(.WIDTH(K), .DEPTH(3)) u_delay_t (.clk_i(clk_i), .clear_i(1'b0), .d_i(t_i), .q_o(t_late));
  mb_delay #(.WIDTH(2 * K), .DEPTH(SKEW)) u_delay_yp (
    .clk_i(clk_i), .clear_i(1'b0), .d_i({y_i, p_i}), .q_o({y_o, p_o})
  );

  assign first_o = clock_q[SKEW];
endmodule
