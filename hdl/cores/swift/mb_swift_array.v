// ELEMENTS rows of swift, one behind the other, with the timing of mb_swift_element. They share the bus for x.
// With DSP48 they are mb_swift_dsp48_element, which needs K = 17 and HARD.
// After a reset, y_i and p_i must be zero and first_i high for 7 * ELEMENTS + 8 clocks.
module mb_swift_array #(
  parameter K        = 18,
  parameter ELEMENTS = 2,
  parameter HARD     = 1,
  parameter DSP48    = 0
) (
  input  wire         clk_i,
  input  wire         rst_i,

  input  wire         first_i,
  input  wire [K-1:0] t_i,
  input  wire [K-1:0] x_i,
  input  wire [K-1:0] y_i,
  input  wire [K-1:0] p_i,
  output wire [K-1:0] t_o
);
  wire [3*ELEMENTS+2:0]     turn7, turn5;
  wire [ELEMENTS:0]         first;
  wire [K*(ELEMENTS+1)-1:0] t, y, p;
  reg  [2:0]                turn7_q, turn5_q;

  // Any order will do for the addresses, so these are shift registers.
  always @(posedge clk_i) begin
    turn7_q <= rst_i ? 3'd0 : {turn7_q[1:0], turn7_q[2] == turn7_q[1]};
    turn5_q <= rst_i ? 3'd0 : {turn5_q[1:0], turn5_q[2:1] == 2'd0};
  end

  assign {turn7[2:0], turn5[2:0], first[0]} = {turn7_q, turn5_q, first_i};
  assign {t[K-1:0], y[K-1:0], p[K-1:0]}     = {t_i, y_i, p_i};

  genvar e;
  generate
    for (e = 0; e < ELEMENTS && DSP48 == 0; e = e + 1) begin : gen_element
      mb_swift_element #(.K(K), .HARD(HARD)) u_element (
        .clk_i(clk_i),
        .turn7_i(turn7[3*e +: 3]), .turn5_i(turn5[3*e +: 3]), .turn7_o(turn7[3*e+3 +: 3]), .turn5_o(turn5[3*e+3 +: 3]),
        .first_i(first[e]), .t_i(t[K*e +: K]), .x_i(x_i), .y_i(y[K*e +: K]), .p_i(p[K*e +: K]),
        .first_o(first[e+1]), .t_o(t[K*e+K +: K]), .y_o(y[K*e+K +: K]), .p_o(p[K*e+K +: K])
      );
    end

    for (e = 0; e < ELEMENTS && DSP48 != 0; e = e + 1) begin : gen_dsp48
      mb_swift_dsp48_element u_element (
        .clk_i(clk_i),
        .first_i(first[e]), .t_i(t[K*e +: K]), .x_i(x_i), .y_i(y[K*e +: K]), .p_i(p[K*e +: K]),
        .first_o(first[e+1]), .t_o(t[K*e+K +: K]), .y_o(y[K*e+K +: K]), .p_o(p[K*e+K +: K])
      );

      // Its delays are shift registers, which need no addresses.
      wire unused_turns = &{turn7[3*e +: 3], turn5[3*e +: 3]};
      assign {turn7[3*e+3 +: 3], turn5[3*e+3 +: 3]} = 6'd0;
    end

    if (DSP48 != 0 && (K != 17 || HARD == 0)) begin : gen_illegal
      illegal_parameter_DSP48_needs_K_17_and_HARD u_stop ();
    end
  endgenerate

  assign t_o = t[K*ELEMENTS +: K];

  wire unused = &{
    turn7[3*ELEMENTS +: 3], turn5[3*ELEMENTS +: 3], first[ELEMENTS], y[K*ELEMENTS +: K], p[K*ELEMENTS +: K]
  };
endmodule
