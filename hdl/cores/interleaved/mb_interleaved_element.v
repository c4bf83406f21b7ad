// One element of the interleaved pipeline: two words of Y, p and the accumulator, and one K x W multiplier.
//
// A digit takes the four clocks after step_i, and the next element takes it in the four after those:
//   phase 0  acc = x * Y[0] + S[0] + carry_i       phase 2  acc = x * Y[1] + S[1] + own carry
//   phase 1  acc = q * p[0] + acc                  phase 3  acc = q * p[1] + acc
// So acc_o is a carry and a finished word in phase 2, and again in the clock after phase 3. S is those words shifted
// down by K bits, and zero for a first digit. If PIPELINED, a register stands between the words and the multiplier.
module mb_interleaved_element #(
  parameter K         = 16,
  parameter W         = 24,
  parameter HARD      = 1,
  parameter PIPELINED = 1
) (
  input  wire           clk_i,
  input  wire           rst_i,

  // y_i is copied at load_i, which comes one clock before the step_i of a first digit. p_i must be steady.
  input  wire           load_i,
  input  wire [2*W-1:0] y_i,
  input  wire [2*W-1:0] p_i,

  // From the element below. first_i and last_i come with step_i; factor_i is x with step_i, and q in phase 0.
  input  wire           step_i,
  input  wire           first_i,
  input  wire           last_i,
  input  wire [K-1:0]   factor_i,
  input  wire [K:0]     carry_i,
  // In phase 2: the low bits of the word above, for the digit before.
  input  wire [K-1:0]   above_i,

  // One bit for each phase, and what the element above takes from this one.
  output wire [3:0]     phase_o,
  output wire           first_o,
  output wire           last_o,
  output wire [K-1:0]   factor_o,
  output wire [W+K:0]   acc_o,

  // The low K bits of Y[0], and of S[0] in phase 0: the quotient is formed from these.
  output wire [K-1:0]   y_low_o,
  output wire [K-1:0]   s_low_o
);
  reg [3:0]     phase_q;
  reg           first_q, last_q, odd_q, high_q;
  reg [K-1:0]   factor_q, other_q;
  reg [2*W-1:0] y_q;
  reg [W+K:0]   acc_q;

  wire odd_d  = phase_q[0] || phase_q[2];
  wire high_d = phase_q[1] || phase_q[2];

  always @(posedge clk_i) begin
    phase_q <= rst_i ? 4'd0 : {phase_q[2:0], step_i};
    odd_q   <= odd_d;
    high_q  <= high_d;
    if (step_i) {first_q, last_q} <= {first_i, last_i};
    if (load_i) y_q <= y_i;
    // x and q change places every clock, so the one in turn is always at the multiplier.
    factor_q <= step_i || phase_q[0] ? factor_i : other_q;
    other_q  <= factor_q;
  end

  wire           pick_p    = PIPELINED != 0 ? odd_d : odd_q;
  wire           pick_high = PIPELINED != 0 ? high_d : high_q;
  wire [2*W-1:0] pair      = pick_p ? p_i : y_q;
  wire [W-1:0]   word;
  wire [W+K-1:0] product;

  mb_delay #(.WIDTH(W), .DEPTH(PIPELINED)) u_word (
    .clk_i(clk_i), .clear_i(1'b0), .d_i(pick_high ? pair[W +: W] : pair[0 +: W]), .q_o(word)
  );
  mb_mul #(.A(K), .B(W), .HARD(HARD)) u_mul (.a_i(factor_q), .b_i(word), .p_o(product));

  // A word of S is the upper bits of one finished word, held for two clocks, under the low bits of the next.
  wire [K-1:0] s_top = first_q ? {K{1'b0}} : high_q ? above_i : acc_q[K-1:0];
  wire [W-1:0] s;

  generate
    if (W == K) begin : gen_whole
      assign s = s_top;
    end else begin : gen_joined
      reg [W-K-1:0] held_q;
      always @(posedge clk_i) begin
        if ((step_i && first_i) || (phase_q[0] && first_q)) held_q <= {W-K{1'b0}};
        else if (!odd_q)                                    held_q <= acc_q[W-1:K];
      end
      assign s = {s_top, held_q};
    end
  endgenerate

  wire [K:0]   carry   = high_q ? acc_q[W +: K+1] : carry_i;
  wire [W+K:0] carried = {{K+1{1'b0}}, s} + {{W{1'b0}}, carry};

  always @(posedge clk_i) acc_q <= {1'b0, product} + (odd_q ? acc_q : carried);

  assign phase_o  = phase_q;
  assign first_o  = first_q;
  assign last_o   = last_q;
  assign factor_o = other_q;
  assign acc_o    = acc_q;
  assign y_low_o  = y_q[K-1:0];
  assign s_low_o  = s[K-1:0];
endmodule
