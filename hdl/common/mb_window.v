// WIDTH bits of bits_i from bit place_i up, without a clock. place_i is one of the first PLACES multiples of CHUNK,
// which is a power of two. The longest shift comes first, so that each later level has fewer bits to choose.
module mb_window #(
  parameter WIDTH  = 18,
  parameter CHUNK  = 2,
  parameter PLACES = 16
) (
  input  wire [WIDTH+CHUNK*(PLACES-1)-1:0] bits_i,
  /* verilator lint_off UNUSEDSIGNAL */
  input  wire [4:0]                        place_i,
  /* verilator lint_on UNUSEDSIGNAL */
  output wire [WIDTH-1:0]                  window_o
);
  generate
    if (PLACES == 1) begin : gen_fixed
      assign window_o = bits_i;
    end else begin : gen_halve
      localparam LOWER = (1 << $clog2(PLACES)) / 2;
      localparam SHIFT = CHUNK * LOWER;
      // The bits that the lower places can reach, and those that the upper ones can.
      localparam KEPT  = WIDTH + CHUNK * (LOWER - 1);
      localparam MOVED = WIDTH + CHUNK * (PLACES - LOWER - 1);

      reg [KEPT-1:0] kept;

      always @* begin
        kept = bits_i[KEPT-1:0];
        if (place_i[$clog2(SHIFT)]) kept[MOVED-1:0] = bits_i[SHIFT +: MOVED];
      end

      mb_window #(.WIDTH(WIDTH), .CHUNK(CHUNK), .PLACES(LOWER)) u_rest (
        .bits_i(kept), .place_i(place_i), .window_o(window_o)
      );
    end
  endgenerate
endmodule
