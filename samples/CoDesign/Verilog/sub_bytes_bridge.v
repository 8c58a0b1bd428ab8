// Connects the unit to the C# program: one hexadecimal state per line in, its substitution out.
module sub_bytes_bridge;
  localparam STDIN = 32'h8000_0000;

  reg  [127:0] state;
  wire [127:0] substituted;

  sub_bytes unit (.state(state), .substituted(substituted));

  initial
    while ($fscanf(STDIN, "%h", state) == 1) begin
      #1 $display("%h", substituted);
      $fflush;
    end
endmodule
