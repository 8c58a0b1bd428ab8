namespace AesX.Tool.Commands.Completion;

/// <summary>File and folder names are left to bash, which knows how to quote them.</summary>
internal static class BashScript
{
    public static string Write(Place[] places) => $$"""
        # Completion for aesx in bash, from 'aesx completion bash'.

        _aesx_place() {
          case $1 in
        {{string.Join('\n', places.Select(Describe))}}
            *) return 1 ;;
          esac
        }

        _aesx_value() {
          case $1 in
        {{string.Join('\n', places.SelectMany(DescribeValues))}}
            *) return 1 ;;
          esac
        }

        _aesx() {
          local place=aesx index=1 current=$2 previous=$3 words options wanted
          _aesx_place "$place"
          while ((index < COMP_CWORD)) && _aesx_place "$place ${COMP_WORDS[index]}"; do
            place+=" ${COMP_WORDS[index]}" index=$((index + 1))
          done

          # bash makes three words of --option=value.
          if [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi
          for (( ; index < COMP_CWORD; index++)); do
            if [[ ${COMP_WORDS[index]} == -- ]]; then options= previous=; fi
          done
          if ! _aesx_value "$place $previous" && [[ $options && ($current == -* || $wanted$words == word) ]]; then
            wanted=word words=$options
          fi

          # bash 3 has no compopt, and then offers files wherever nothing else fits.
          COMPREPLY=()
          if [[ $wanted != file ]]; then compopt +o default 2>/dev/null; fi
          case $wanted in
            word) COMPREPLY=($(compgen -W "$words" -- "$current")) ;;
            variable) COMPREPLY=($(compgen -e -- "$current")) ;;
            folder) compopt -o dirnames 2>/dev/null ;;
          esac
          return 0
        }

        complete -o default -F _aesx aesx
        """;

    private static string Describe(Place place) =>
        $"    '{place.Path}') " +
        Want(place.TakesFiles ? Wanted.File : Wanted.Word, place.Subcommands.Select(command => command.Name)) +
        $" options='{string.Join(' ', place.Options.SelectMany(option => option.Names))}' ;;";

    private static IEnumerable<string> DescribeValues(Place place) =>
        from option in place.Options
        where option.Value != Wanted.Nothing
        let patterns = string.Join(" | ", option.Names.Select(name => $"'{place.Path} {name}'"))
        select $"    {patterns}) {Want(option.Value, option.Choices)} ;;";

    private static string Want(Wanted wanted, IEnumerable<string> words) =>
        $"wanted={wanted.ToString().ToLowerInvariant()} words='{string.Join(' ', words)}'";
}
