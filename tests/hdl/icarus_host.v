// A second host for the scripts of the simulation stage, with the same trace, for a simulator that has unknown values.
// It drives unknowns on every input that the protocol says to ignore, and reports any that reach a live output.
module icarus_host;
  parameter OPERAND_WORDS = 0, CONSTANT_WORDS = 0, RESULT_WORDS = 0, OVERLAPS = 0;

  reg clk = 0, rst = 0, in_valid = 0, start = 0, out_ready = 0, wanted = 0;
  reg [1:0]  in_sel = 2'bx, feedback = 2'bx;
  reg [31:0] in_data = 32'bx;
  wire in_ready, ready, done, out_valid;
  wire [31:0] out_data;

  mb_core u_core (
    .clk_i(clk), .rst_i(rst), .in_valid_i(in_valid), .in_ready_o(in_ready), .in_sel_i(in_sel), .in_data_i(in_data),
    .start_i(start), .ready_o(ready), .feedback_i(feedback), .done_o(done),
    .out_valid_o(out_valid), .out_ready_i(out_ready), .out_data_o(out_data)
  );

  mb_port_checker #(OPERAND_WORDS, CONSTANT_WORDS, RESULT_WORDS, OVERLAPS) u_checker (
    .clk_i(clk), .rst_i(rst), .in_valid_i(in_valid), .in_ready_i(in_ready), .in_sel_i(in_sel), .in_data_i(in_data),
    .start_i(start), .ready_i(ready), .done_i(done),
    .out_valid_i(out_valid), .out_ready_i(out_ready), .out_data_i(out_data)
  );

  integer script, trace, status, i, count, limit, result_words, began, waited;
  integer edges = 0, started = 0, finished = 0, unread = 0, taken = 0;
  reg [63:0] command;
  reg        to_read [0:4095];
  reg [31:0] words [0:255];

  task violation(input [511:0] text);
    begin
      $fdisplay(trace, "violation %0d %0s", edges, text);
      $finish;
    end
  endtask

  task clock;
    integer word;
    begin
      #1;
      if (!rst) begin
        if (^{ready, done, out_valid, in_valid && in_ready} === 1'bx) violation("a control output is unknown");
        if (done) begin
          $fdisplay(trace, "done %0d", edges);
          unread   = unread + to_read[finished];
          finished = finished + 1;
        end
      end
      out_ready = !rst && unread > 0;
      #1;
      if (out_ready && out_valid) begin
        if (^out_data === 1'bx) violation("a result word is unknown");
        words[taken] = out_data;
        taken        = taken + 1;
        if (taken == result_words) begin
          $fwrite(trace, "result %0d", edges + 1);
          for (word = 0; word < taken; word = word + 1) $fwrite(trace, " %h", words[word]);
          $fwrite(trace, "\n");
          taken  = 0;
          unread = unread - 1;
        end
      end
      if (start && ready) begin
        $fdisplay(trace, "start %0d", edges + 1);
        to_read[started] = wanted;
        started          = started + 1;
      end
      if ((in_valid && in_ready) || (start && ready)) waited = -1;
      else waited = waited + 1;
      if (waited > limit) violation("the core stopped answering");
      clk = 1;
      #1 clk = 0;
      edges = edges + 1;
    end
  endtask

  initial begin
    script = $fopen("script.txt", "r");
    trace  = $fopen("trace.txt", "w");
    while ($fscanf(script, "%s", command) == 1) begin
      waited = 0;
      case (command)
        "limit": status = $fscanf(script, "%d %d", limit, result_words);
        "stall": status = $fscanf(script, "%d %d", count, i);
        "wait":  while (finished < started || unread > 0) clock;
        "idle": begin
          status = $fscanf(script, "%d", count);
          repeat (count) clock;
        end
        "reset": begin
          rst = 1;
          clock;
          rst      = 0;
          finished = started;
          unread   = 0;
          taken    = 0;
          $fdisplay(trace, "reset");
        end
        "write": begin
          status   = $fscanf(script, "%d %d", in_sel, count);
          began    = edges;
          in_valid = 1;
          for (i = 0; i < count; i = i + 1) begin
            status = $fscanf(script, "%h", in_data);
            clock;
            while (waited >= 0) clock;
          end
          $fdisplay(trace, "write %0d %0d", in_sel, edges - began);
          {in_valid, in_sel, in_data} = {1'b0, 34'bx};
        end
        "start": begin
          status = $fscanf(script, "%d %d", feedback, wanted);
          start  = 1;
          clock;
          while (waited >= 0) clock;
          {start, feedback} = {1'b0, 2'bx};
        end
      endcase
    end
    $finish;
  end
endmodule
