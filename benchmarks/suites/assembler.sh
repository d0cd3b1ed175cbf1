# shellcheck shell=bash
# The run time of the Assembler example, with the progress engine on and off.
bind_to_cores
echo
for transport in 'shared memory' TCP; do
  [[ $transport != TCP ]] || use_tcp
  for mode in auto off; do
    echo "$LAUNCHER, $transport: $(run_java -Dgangway.progress=$mode io.gangway.examples.Assembler)"
  done
done
