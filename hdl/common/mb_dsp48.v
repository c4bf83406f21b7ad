// One DSP48 of an AMD part, as a multiplier of unsigned 17-bit digits with an adder behind it:
//
//   P <= clear_i ? 0 : a * b + carry + (fold ? P >> 17 : c_i)
//
// Where clear_i and c_i count in clock n, and p_o shows the sum in clock n + 1, the others come earlier: fold_i and
// carry_i in clock n - 1, b_i in clock n - 2, and a_i in clock n - 1 - A_REGS. b keeps its word while b_en_i is low.
//
// With MB_DSP48E1 (7 series) or MB_DSP48E2 (UltraScale) defined, the block is instantiated, and holds every register.
// Yosys would infer neither the shift nor the carry. Without them this is plain Verilog, for any part.
module mb_dsp48 #(
  parameter A_REGS = 1
) (
  input  wire        clk_i,
  input  wire        b_en_i,
  input  wire        fold_i,
  input  wire        clear_i,

  input  wire [16:0] a_i,
  input  wire [16:0] b_i,
  input  wire [33:0] c_i,
  input  wire        carry_i,
  output wire [34:0] p_o
);
  generate
    if (A_REGS < 1 || A_REGS > 2) begin : gen_illegal
      illegal_parameter_A_REGS_must_be_1_or_2 u_stop ();
    end
  endgenerate

`ifdef MB_DSP48E1
`define MB_DSP48_BLOCK DSP48E1
  localparam D_BITS = 25, OPMODE_BITS = 7;
`elsif MB_DSP48E2
`define MB_DSP48_BLOCK DSP48E2
  localparam D_BITS = 27, OPMODE_BITS = 9;
`endif

`ifdef MB_DSP48_BLOCK
  // The fields of OPMODE. Only a DSP48E2 has W.
  localparam [1:0] W_ZERO     = 2'b00;
  localparam [2:0] Z_C        = 3'b011, Z_SHIFTED_P = 3'b110;
  localparam [3:0] XY_PRODUCT = 4'b0101;

  wire [8:0]  opmode = {W_ZERO, fold_i ? Z_SHIFTED_P : Z_C, XY_PRODUCT};
  wire [47:0] p;

  // A single register on A or B is the second of the two.
  //
  // The last two settings change no result, and keep Yosys's xilinx_dsp from breaking the block. With ADREG = 0 it
  // overwrites AREG, and with USE_MULT = "MULTIPLY" it cuts off the bits of P that only the block itself reads.
  `MB_DSP48_BLOCK #(
    .AREG(A_REGS), .ACASCREG(A_REGS), .BREG(1), .BCASCREG(1), .CREG(0), .MREG(1), .PREG(1),
    .OPMODEREG(1), .CARRYINREG(1), .INMODEREG(0), .ALUMODEREG(0), .CARRYINSELREG(0),
    .DREG(1), .ADREG(1), .USE_MULT("DYNAMIC")
  ) u_block (
    .CLK(clk_i), .A({13'd0, a_i}), .B({1'b0, b_i}), .C({14'd0, c_i}), .D({D_BITS{1'b0}}), .CARRYIN(carry_i), .P(p),
    .OPMODE(opmode[OPMODE_BITS-1:0]), .INMODE(5'd0), .ALUMODE(4'd0), .CARRYINSEL(3'd0),
    .ACIN(30'd0), .BCIN(18'd0), .PCIN(48'd0), .CARRYCASCIN(1'b0), .MULTSIGNIN(1'b0),
    .CEA1(A_REGS == 2), .CEA2(1'b1), .CEB1(1'b0), .CEB2(b_en_i), .CEM(1'b1), .CEP(1'b1), .CECTRL(1'b1),
    .CECARRYIN(1'b1), .CEC(1'b0), .CED(1'b0), .CEAD(1'b0), .CEINMODE(1'b0), .CEALUMODE(1'b0),
    .RSTP(clear_i), .RSTA(1'b0), .RSTB(1'b0), .RSTC(1'b0), .RSTD(1'b0), .RSTM(1'b0), .RSTCTRL(1'b0),
    .RSTINMODE(1'b0), .RSTALUMODE(1'b0), .RSTALLCARRYIN(1'b0)
  );
`undef MB_DSP48_BLOCK

  assign p_o = p[34:0];
`else
  wire [16:0] a;
  wire [33:0] product;
  reg  [34:0] p_q;
  reg         fold_q, carry_q;

  mb_delay #(.WIDTH(17), .DEPTH(A_REGS - 1)) u_a (.clk_i(clk_i), .clear_i(1'b0), .d_i(a_i), .q_o(a));
  mb_mul_reg #(.A(17), .B(17), .HOLD_B(1)) u_mul (.clk_i(clk_i), .b_en_i(b_en_i), .a_i(a), .b_i(b_i), .p_o(product));

  wire [33:0] addend = fold_q ? {16'd0, p_q[34:17]} : c_i;
  // One sum, written digit by digit: the prover must be able to follow what c_i adds to the high digit alone.
  wire [17:0] low    = {1'b0, product[16:0]} + {1'b0, addend[16:0]} + {17'd0, carry_q};
  wire [17:0] high   = {1'b0, product[33:17]} + {1'b0, addend[33:17]} + {17'd0, low[17]};

  always @(posedge clk_i) begin
    fold_q  <= fold_i;
    carry_q <= carry_i;
    p_q     <= clear_i ? 35'd0 : {high, low[16:0]};
  end

  assign p_o = p_q;
`endif
endmodule
