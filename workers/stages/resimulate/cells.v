// Cells that Yosys has no model of, or a slow one. `models.py` gathers the ports of the ECP5 blocks into vectors.

// Yosys's own models make fifteen multiplexers of each LUT.
module LUT4 #(parameter [15:0] INIT = 0) (input wire A, B, C, D, output wire Z);
  \$lut #(.WIDTH(4), .LUT(INIT)) u_lut (.A({D, C, B, A}), .Y(Z));
endmodule

module SB_LUT4 #(parameter [15:0] LUT_INIT = 0) (input wire I0, I1, I2, I3, output wire O);
  LUT4 #(LUT_INIT) u_lut (I0, I1, I2, I3, O);
endmodule

// DP16KD. Parity bits lie between the bytes, so ports of 1, 2 and 4 bits pass over every ninth.
module mb_DP16KD #(
  parameter DATA_WIDTH_A = 18, DATA_WIDTH_B = 18,
  parameter WRITEMODE_A = "NORMAL", WRITEMODE_B = "NORMAL",
  parameter REGMODE_A = "NOREG", REGMODE_B = "NOREG",
  parameter CLKAMUX = "CLKA", CEAMUX = "CEA", OCEAMUX = "OCEA", WEAMUX = "WEA", RSTAMUX = "RSTA",
  parameter CLKBMUX = "CLKB", CEBMUX = "CEB", OCEBMUX = "OCEB", WEBMUX = "WEB", RSTBMUX = "RSTB",
  parameter RESETMODE = "SYNC",
  parameter [18431:0] INIT = 0
) (
  input  wire        CLKA, CEA, OCEA, WEA, RSTA, CLKB, CEB, OCEB, WEB, RSTB,
  input  wire [13:0] ADA, ADB,
  input  wire [17:0] DIA, DIB,
  output wire [17:0] DOA, DOB
);
  wire [1:0]  clocks = {CLKB ^ (CLKBMUX == "INV"), CLKA ^ (CLKAMUX == "INV")};
  wire [17:0] rows   = {ADB[13:5], ADA[13:5]};
  wire [71:0] stored, written, chosen;

  // `circuit.py` takes this for a memory of Yosys's. Inferring one with an enable for each bit would take seconds.
  mb_memory #(
    .WIDTH(36), .SIZE(512), .ABITS(9), .INIT(INIT), .RD_PORTS(2), .WR_PORTS(2), .WR_CLK_POLARITY(3)
  ) u_rows (.RD_ADDR(rows), .RD_DATA(stored), .WR_CLK(clocks), .WR_ADDR(rows), .WR_DATA(written), .WR_EN(chosen));

  genvar p, b;
  for (p = 0; p < 2; p = p + 1) begin : port
    localparam WIDTH = p ? DATA_WIDTH_B : DATA_WIDTH_A;
    localparam MODE  = p ? WRITEMODE_B : WRITEMODE_A;
    localparam LANES = WIDTH < 9 ? 32 / WIDTH : 36 / WIDTH;

    wire        enable  = p ? CEB ^ (CEBMUX == "INV") : CEA ^ (CEAMUX == "INV");
    wire        passes  = p ? OCEB ^ (OCEBMUX == "INV") : OCEA ^ (OCEAMUX == "INV");
    wire        writes  = p ? WEB ^ (WEBMUX == "INV") : WEA ^ (WEAMUX == "INV");
    wire        reset   = p ? RSTB ^ (RSTBMUX == "INV") : RSTA ^ (RSTAMUX == "INV");
    wire        clear   = reset && RESETMODE == "ASYNC";
    wire [4:0]  address = p ? ADB[4:0] : ADA[4:0];
    wire [35:0] data    = p ? {18'd0, DIB} : {DIB, DIA};
    wire [3:0]  bytes   = WIDTH < 18 ? 4'hf : address[3:0];
    wire [35:0] mask    = {{9{bytes[3]}}, {9{bytes[2]}}, {9{bytes[1]}}, {9{bytes[0]}}};

    wire [WIDTH*(LANES+1)-1:0] found;
    assign found[WIDTH-1:0] = 0;
    for (b = 0; b < LANES; b = b + 1) begin : lane
      localparam AT = 36 * p + b * WIDTH + (WIDTH < 9 ? b * WIDTH / 8 : 0);
      wire here = address >> $clog2(32 / LANES) == b;
      assign written[AT +: WIDTH]        = data[WIDTH-1:0];
      assign chosen[AT +: WIDTH]         = enable && writes && here ? mask[WIDTH-1:0] : 0;
      assign found[WIDTH*(b+1) +: WIDTH] = here ? stored[AT +: WIDTH] : found[WIDTH*b +: WIDTH];
    end

    reg [WIDTH-1:0] read = 0, late = 0;
    always @(posedge clocks[p], posedge clear) begin
      if (clear) {read, late} <= 0;
      else begin
        if (enable && reset) read <= 0;
        else if (enable && (!writes || MODE == "READBEFOREWRITE")) read <= found[WIDTH*LANES +: WIDTH];
        else if (enable && MODE == "WRITETHROUGH") read <= data;
        if (passes) late <= reset ? 0 : read;
      end
    end
    wire [35:0] out = (p ? REGMODE_B : REGMODE_A) == "OUTREG" ? late : read;
  end

  assign {DOB, DOA} = DATA_WIDTH_B == 36 ? port[1].out : {port[1].out[17:0], port[0].out[17:0]};
endmodule

// MULT18X18D, without its cascades.
module mb_MULT18X18D #(
  parameter REG_INPUTA_CLK   = "NONE", REG_INPUTA_CE   = "CE0", REG_INPUTA_RST   = "RST0",
  parameter REG_INPUTB_CLK   = "NONE", REG_INPUTB_CE   = "CE0", REG_INPUTB_RST   = "RST0",
  parameter REG_PIPELINE_CLK = "NONE", REG_PIPELINE_CE = "CE0", REG_PIPELINE_RST = "RST0",
  parameter REG_OUTPUT_CLK   = "NONE", REG_OUTPUT_CE   = "CE0", REG_OUTPUT_RST   = "RST0",
  parameter RESETMODE = "SYNC"
) (
  input  wire [3:0]  CLK, CE, RST,
  input  wire [17:0] A, B,
  input  wire        SIGNEDA, SIGNEDB,
  output wire [35:0] P
);
  wire [35:0] a_in = {{18{SIGNEDA && A[17]}}, A}, b_in = {{18{SIGNEDB && B[17]}}, B};
  wire [35:0] a, b, product;

  mb_dsp_stage #(REG_INPUTA_CLK, REG_INPUTA_CE, REG_INPUTA_RST, RESETMODE) u_a (CLK, CE, RST, a_in, a);
  mb_dsp_stage #(REG_INPUTB_CLK, REG_INPUTB_CE, REG_INPUTB_RST, RESETMODE) u_b (CLK, CE, RST, b_in, b);
  mb_dsp_stage #(REG_PIPELINE_CLK, REG_PIPELINE_CE, REG_PIPELINE_RST, RESETMODE) u_mid (CLK, CE, RST, a * b, product);
  mb_dsp_stage #(REG_OUTPUT_CLK, REG_OUTPUT_CE, REG_OUTPUT_RST, RESETMODE) u_out (CLK, CE, RST, product, P);
endmodule

// The last character of CLOCK, ENABLE and RESET is the digit that chooses one of four inputs.
module mb_dsp_stage #(parameter CLOCK = "NONE", ENABLE = "CE0", RESET = "RST0", RESETMODE = "SYNC") (
  input  wire [3:0]  clocks, enables, resets,
  input  wire [35:0] d,
  output wire [35:0] q
);
  reg [35:0] held = 0;
  wire       clock = clocks[CLOCK % 4], reset = resets[RESET % 4];

  if (RESETMODE == "ASYNC") begin
    always @(posedge clock, posedge reset) if (reset) held <= 0; else if (enables[ENABLE % 4]) held <= d;
  end else begin
    always @(posedge clock) held <= reset ? 0 : enables[ENABLE % 4] ? d : held;
  end
  assign q = CLOCK == "NONE" ? d : held;
endmodule
