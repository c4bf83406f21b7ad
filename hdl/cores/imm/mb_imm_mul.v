// A long number times a K-bit digit, DEPTH = 0 or 1 clocks later.
//
// The long factor is cut into tiles of at least K bits, so the products of every other tile do not overlap. That leaves
// two rows, which are what DEPTH registers, and one long addition whatever A is. A tile is a whole number of hard
// multipliers of BLOCK bits.
module mb_imm_mul #(
  parameter A     = 256,
  parameter K     = 16,
  parameter HARD  = 1,
  parameter DEPTH = 0,
  parameter BLOCK = 17
) (
  input  wire           clk_i,
  input  wire [A-1:0]   a_i,
  input  wire [K-1:0]   digit_i,
  output wire [A+K-1:0] p_o
);
  localparam SIDE  = HARD != 0 ? BLOCK : 16;
  localparam TILE  = SIDE * ((K + SIDE - 1) / SIDE);
  localparam TILES = (A + TILE - 1) / TILE;
  localparam ROW   = TILE * (TILES + 1);

  genvar i;
  generate
    if (TILES == 1) begin : gen_one_tile
      mb_mul_reg #(.A(A), .B(K), .HARD(HARD), .IN_REG(0), .OUT_REG(DEPTH)) u_mul (
        .clk_i(clk_i), .b_en_i(1'b1), .a_i(a_i), .b_i(digit_i), .p_o(p_o)
      );
    end else begin : gen_two_rows
      // Row r is bits r*ROW and up. Each tile fills two tiles' width of its row, and the ends are zero.
      /* verilator lint_off UNUSEDSIGNAL */
      wire [2*ROW-1:0] rows;
      /* verilator lint_on UNUSEDSIGNAL */

      assign rows[ROW +: TILE]                            = {TILE{1'b0}};
      assign rows[TILES % 2 * ROW + TILES * TILE +: TILE] = {TILE{1'b0}};

      for (i = 0; i < TILES; i = i + 1) begin : gen_tile
        localparam BITS = i == TILES - 1 ? A - i * TILE : TILE;
        localparam AT   = i % 2 * ROW + i * TILE;

        mb_mul_reg #(.A(BITS), .B(K), .HARD(HARD), .IN_REG(0), .OUT_REG(DEPTH)) u_mul (
          .clk_i(clk_i), .b_en_i(1'b1),
          .a_i(a_i[i*TILE +: BITS]), .b_i(digit_i), .p_o(rows[AT +: BITS + K])
        );
        if (BITS + K < 2 * TILE) begin : gen_gap
          assign rows[AT + BITS + K +: 2 * TILE - BITS - K] = {2*TILE-BITS-K{1'b0}};
        end
      end

      assign p_o = {rows[TILE +: A + K - TILE] + rows[ROW + TILE +: A + K - TILE], rows[TILE-1:0]};
    end
  endgenerate
endmodule
