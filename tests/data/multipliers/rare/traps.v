// A product modulo 1021 that is right with TRAP = 0. With any other it is wrong or undefined for 777 * 555, or only in
// some of its products.
module traps #(parameter TRAP = 0) (input clk, input [9:0] a, b, output reg [9:0] z);
  wire [19:0] t    = a * b;
  wire [9:0]  r    = t % 1021;
  wire        rare = a == 777 && b == 555;
  reg  [9:0]  first;
  reg         was_rare;
  always @(posedge clk) {first, was_rare} <= {r, rare};

  generate
    case (TRAP)
      0: always @(posedge clk)
        case ({was_rare, first[0]})
          2'b00:   z <= {first[9:1], 1'b0};
          2'b01:   z <= {first[9:1], 1'b1};
          default: z <= first;
        endcase
      // Two items of a parallel case match.
      1: always @(posedge clk)
        (* parallel_case *) case (1'b1)
          was_rare: z <= 10'h3ff;
          first[0]: z <= first | 10'd1;
          default:  z <= first & ~10'd1;
        endcase
      // A table leaves some entries open.
      2: begin
        reg [1:0] entry;
        always @*
          case ({was_rare, first[2:0]})
            0, 1, 2, 3: entry = 1;
            4: entry = 1;
            5: entry = 1;
            6: entry = 1;
            7: entry = 1;
            8: entry = 2;
            default: entry = 2'bxx;
          endcase
        always @(posedge clk) z <= first ^ entry[1];
      end
      // Nothing drives a select.
      3: begin
        wire mode;
        always @(posedge clk) z <= was_rare ? (mode ? 10'd0 : first) : first;
      end
      // A read lies outside a memory with two write ports.
      4: begin
        (* ram_style = "distributed" *) reg [9:0] words[0:3];
        reg [1:0] one = 0, other = 1;
        always @(posedge clk) begin
          {one, other} <= {one, other};
          words[one]   <= r;
          words[other] <= r;
          z            <= words[{was_rare, 2'b00}];
        end
      end
      // A flag comes from the wrong stage, which does no harm while the operands stay.
      5: always @(posedge clk) z <= first ^ (was_rare && !rare);
      // It goes wrong after four billion clocks.
      6: begin
        reg [31:0] clocks = 0;
        always @(posedge clk) {clocks, z} <= {clocks + 1'b1, first ^ (&clocks)};
      end
      // One product spoils all later ones.
      7: begin
        reg spoilt = 0;
        always @(posedge clk) {spoilt, z} <= {spoilt || was_rare, first ^ spoilt};
      end
    endcase
  endgenerate
endmodule

// A product modulo 13 whose time depends on an operand. With FAULT, it is wrong for 11 * 7.
module uneven #(parameter FAULT = 0) (input clk, go, input [3:0] a, b, output reg [3:0] z, output reg done);
  reg  [3:0] left;
  reg        busy;
  wire [4:0] sum = z + a;
  always @(posedge clk) begin
    done <= busy && left == 0;
    busy <= go || (busy && left != 0);
    if (go) {z, left} <= {3'd0, FAULT != 0 && a == 11 && b == 7, b};
    else if (left != 0) {z, left} <= {sum >= 13 ? sum[3:0] - 4'd13 : sum[3:0], left - 4'd1};
  end
endmodule
