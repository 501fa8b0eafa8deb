//! Lists a folder of a bucket, which comes a page at a time.

use std::io;

use futures::{StreamExt, TryStreamExt, stream};
use object_store::list::PaginatedListOptions;

use super::Store;
use super::client::{Client, Page};
use super::location::{Location, Service};
use super::object::Object;

const MAX_PAGES_IN_FLIGHT: usize = 32;

impl Store {
    /// The objects directly in a folder.
    pub(super) fn list_shallow(&self, folder: &Location) -> io::Result<Vec<Object>> {
        let options = PaginatedListOptions { delimiter: Some("/".into()), ..Default::default() };
        self.ask(folder, |client, folder| async move { list_until(&client, &folder, options, None).await })
    }

    /// Every object under a folder.
    ///
    /// A page only tells where the next one starts, so a long listing takes a round for each. But `expected` may give
    /// the files that were there at some time, and then pages are asked for side by side, from evenly spaced names.
    pub(super) fn list_deep(&self, folder: &Location, expected: &dyn Fn() -> Vec<Location>) -> io::Result<Vec<Object>> {
        let first =
            |client: std::sync::Arc<Client>, folder| async move { client.list(&folder, &Default::default()).await };
        let Page { mut objects, next } = self.ask(folder, first)?;
        let Some(page_token) = next else { return Ok(objects) };

        let is_sorted_s3 = folder.origin().is_some_and(|origin| origin.service == Service::S3) && is_sorted(&objects);
        let starts = if is_sorted_s3 { starts(folder, &objects, expected()) } else { Vec::new() };
        objects.extend(self.ask(folder, |client, folder| async move {
            if starts.len() > 1
                && let Ok(objects) = list_side_by_side(&client, &folder, starts).await
            {
                return Ok(objects);
            }
            // Not every bucket can list from a name.
            list_until(
                &client,
                &folder,
                PaginatedListOptions { page_token: Some(page_token), ..Default::default() },
                None,
            )
            .await
        })?);
        Ok(objects)
    }
}

/// The keys after which the remaining pages should start. Each leaves a little room for new files.
fn starts(folder: &Location, first_page: &[Object], mut expected: Vec<Location>) -> Vec<String> {
    let (Some(last), prefix) = (first_page.last(), [folder.as_bytes(), b"/"].concat()) else { return Vec::new() };
    expected.retain(|file| file.as_bytes().starts_with(&prefix) && file.key() > last.location.key());
    if expected.len() <= first_page.len() {
        return Vec::new();
    }
    expected.sort_unstable_by(|a, b| a.key().cmp(b.key()));
    let step = first_page.len() - first_page.len() / 16;
    let starts = std::iter::once(&last.location).chain(expected.iter().skip(step - 1).step_by(step));
    starts.flat_map(|start| String::from_utf8(start.key().into())).collect()
}

async fn list_side_by_side(client: &Client, folder: &Location, starts: Vec<String>) -> io::Result<Vec<Object>> {
    let starts = &starts;
    let list = |part: usize| async move {
        let (start, end) = (&starts[part], starts.get(part + 1).map(String::as_bytes));
        let options = PaginatedListOptions { offset: Some(start.clone()), ..Default::default() };
        let mut objects = list_until(client, folder, options, end).await?;
        if !is_sorted(&objects) || objects.first().is_some_and(|first| first.location.key() <= start.as_bytes()) {
            return Err(io::ErrorKind::Unsupported.into());
        }
        objects.retain(|object| end.is_none_or(|end| object.location.key() <= end));
        Ok(objects)
    };
    stream::iter(0..starts.len()).map(list).buffered(MAX_PAGES_IN_FLIGHT).try_concat().await
}

/// Takes pages until one reaches `last_key`, or they end.
async fn list_until(
    client: &Client,
    folder: &Location,
    mut options: PaginatedListOptions,
    last_key: Option<&[u8]>,
) -> io::Result<Vec<Object>> {
    let mut objects = Vec::new();
    loop {
        let page = client.list(folder, &options).await?;
        objects.extend(page.objects);
        let has_reached =
            objects.last().zip(last_key).is_some_and(|(object, key): (&Object, _)| object.location.key() >= key);
        if page.next.is_none() || has_reached {
            return Ok(objects);
        }
        (options.offset, options.page_token) = (None, page.next);
    }
}

fn is_sorted(objects: &[Object]) -> bool {
    objects.is_sorted_by(|a, b| a.location.key() <= b.location.key())
}
