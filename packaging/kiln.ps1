# Completes from the program's own help, so that it is never out of date. Where nothing fits, PowerShell offers files.
Register-ArgumentCompleter -Native -CommandName kiln, kiln.exe -ScriptBlock {
    param($word, $command, $position)
    $before = @($command.CommandElements | Where-Object { $_.Extent.EndOffset -lt $position } | ForEach-Object { $_.Extent.Text })
    $kiln = $command.GetCommandName()
    $choices = if ($before.Count -le 1) {
        & $kiln --help | ForEach-Object { if ($_ -cmatch '^  ([a-z]+) ') { $Matches[1] } }
    } elseif ($word.StartsWith('-')) {
        [regex]::Matches((& $kiln $before[1] --help 2>$null) -join "`n", '(?m)(?<=^  |, )--?[\w-]+').Value
    } elseif ($before[1] -in 'build', 'cost', 'pack', 'list', 'graph' -and $before[-1] -cnotin '-C', '-B', '-o') {
        & $kiln list 2>$null | ForEach-Object { if ($_ -match '^([\w.-]+):') { $Matches[1] } }
    }
    $choices | Select-Object -Unique | Where-Object { $_.StartsWith($word) } | ForEach-Object {
        [System.Management.Automation.CompletionResult]::new($_)
    }
}
