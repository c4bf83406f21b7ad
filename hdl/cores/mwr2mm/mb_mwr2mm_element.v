// MWR2MM's processing element: one W-bit word of (S + x*Y + q*p) / 2 per clock, in two adders with a carry each.
//
// Words come lowest first with valid_i, and first_word_i marks the one that decides q. The top word must be zero in Y
// and p, so that both carries end at zero. s_o answers the word given two clocks earlier. empty_i makes S zero. A clock
// with valid_i low must come before the first word after a reset.
module mb_mwr2mm_element #(
  parameter W = 32
) (
  input  wire         clk_i,
  input  wire         valid_i,
  input  wire         first_word_i,
  input  wire         empty_i,

  input  wire         x_i,
  input  wire [W-1:0] y_i,
  input  wire [W-1:0] p_i,
  input  wire [W-1:0] s_i,

  output wire [W-1:0] s_o
);
  localparam [W-1:0] ZERO = {W{1'b0}};

  reg [W-1:0] xy_q, p_q, s_q;
  reg [W-1:1] upper_q;
  reg         q_q, carry_a_q, carry_b_q;

  wire [W:0] a = {1'b0, s_q} + {1'b0, xy_q} + {ZERO, carry_a_q};
  wire [W:0] b = {1'b0, a[W-1:0]} + {1'b0, q_q ? p_q : ZERO} + {ZERO, carry_b_q};

  always @(posedge clk_i) begin
    xy_q <= valid_i && x_i ? y_i : ZERO;
    s_q  <= valid_i && !empty_i ? s_i : ZERO;
    p_q  <= p_i;

    if (!valid_i)          q_q <= 1'b0;
    else if (first_word_i) q_q <= (s_i[0] && !empty_i) ^ (x_i && y_i[0]);

    carry_a_q <= valid_i && a[W];
    carry_b_q <= valid_i && b[W];
    upper_q   <= b[W-1:1];
  end

  // Every sum is even, so the lowest bit of the next pass is the zero that shifts into the top word of this one.
  assign s_o = {b[0], upper_q};
endmodule
