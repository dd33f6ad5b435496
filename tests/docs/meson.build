# The pages themselves need an installation: .ci/check-pages and scripts/test-python run them.
test('check_page', find_program('python3'), args: files('test_check_page.py'), suite: 'docs')
test('bench_report', find_program('python3'), args: files('test_bench_report.py'), suite: 'docs')
